#include "harness/results/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <map>
#include <set>
#include <vector>

#include "harness/results/text.hpp"

namespace sparsemark::detail {
namespace {

std::string text(const Json& json, const char* field) { return printable(json.value(field, "")); }
double number(const Json& json, const char* field) { return json.at(field).get<double>(); }
std::string giga(double rate) { return three_digits(rate / 1e9); }
std::string threads_text(const Json& json) {
  return fmt::format("{} thread{}", json.at("host_threads").get<int>(), json["host_threads"] == 1 ? "" : "s");
}

std::string counted(std::size_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string roofs_lines(const Json& ceilings, int ranks) {
  std::vector<std::string> parts;
  for (const Json& roof : ceilings.at("roofs")) {
    parts.push_back(fmt::format("{} {} GB/s", text(roof, "level"), giga(roof.at("bytes_per_second"))));
  }
  if (ceilings.contains("flops_per_second")) parts.push_back(giga(ceilings["flops_per_second"]) + " GFLOP/s");
  if (ceilings.contains("float_flops_per_second")) {
    parts.push_back(giga(ceilings["float_flops_per_second"]) + " GFLOP/s in float");
  }
  for (const char* way : {"upload", "download"}) {
    const Json::json_pointer pinned(fmt::format("/link_bytes_per_second/{}/pinned", way));
    if (ceilings.contains(pinned)) parts.push_back(fmt::format("{} {} GB/s", way, giga(ceilings[pinned])));
  }
  const Json::json_pointer launch("/launch_seconds/queued");
  if (ceilings.contains(launch)) parts.push_back("launch " + duration_text(ceilings[launch]));
  const std::string whose = ranks > 1 ? fmt::format("{} ranks of ", ranks) : "";
  return fmt::format("Roofs, {}{}: {}\n", whose, threads_text(ceilings), fmt::join(parts, ", "));
}

std::string heading(const Json& row, bool name_threads) {
  std::string input = row.contains("size") ? count_text(row["size"]) + " elements" : text(row, "matrix");
  if (row.contains("entries")) {
    input += fmt::format(" ({}{} entries)", row.value("tiled", false) ? "tiled, " : "", count_text(row["entries"]));
  }
  const Json parameters = row.value("parameters", Json::object());
  if (parameters.contains("ranks")) input += ", " + counted(std::stoul(text(parameters, "ranks")), "rank");
  if (parameters.contains("weak_of")) input += ", weak scaling";
  const std::string suite =
      text(row, "kernel").find(text(row, "suite")) != std::string::npos ? "" : text(row, "suite") + " ";
  return fmt::format("{}{}: {}{}", suite, text(row, "kernel"), input, name_threads ? ", " + threads_text(row) : "");
}

std::string label(const Json& row) {
  std::string words = text(row, "variant");
  const Json parameters = row.value("parameters", Json::object());
  for (const auto& [name, value] : parameters.items()) {
    if (name != "ranks" && name != "weak_of") words += " " + printable(value);  // Those are in the heading.
  }
  return words;
}

constexpr const char* columns = "  {} {:>8} {:>6} {:>7} {:>8} {:>12} {:>8} {:>9}\n";

std::string case_line(const Json& row, std::size_t width, std::set<std::string>& notes) {
  const std::string variant = fmt::format("{:<{}}", label(row), width);
  if (row.contains("skip_message")) return fmt::format("  {} skipped: {}\n", variant, text(row, "skip_message"));
  if (row.contains("error_message")) return fmt::format("  {} FAILED: {}\n", variant, text(row, "error_message"));

  std::string roof = "-";
  if (row.contains("roof_share")) {
    const char* mark = row.contains("roof_note") ? "*" : "";
    const bool compute = row.contains("compute_share");
    roof = fmt::format("{:.0f}%{} {:<6}", 100 * number(row, compute ? "compute_share" : "roof_share"), mark,
                       compute ? "flops" : text(row, "memory_level"));
    if (row.contains("roof_note")) notes.insert(text(row, "roof_note"));
  }
  const bool has_setup = number(row, "setup_seconds") >= 1e-5 && row.contains("entries");
  const bool repeated = number(row, "iterations") > 1;  // A median's row counts its samples there.
  return fmt::format(columns, variant, duration_text(number(row, "real_time") / 1e6),
                     repeated ? fmt::format("{:.0f}%", 100 * number(row, "spread")) : "-",
                     giga(row.at("bytes_per_second")), giga(row.at("flops_per_second")), roof,
                     row.contains("speedup") ? fmt::format("{:.2f}x", number(row, "speedup")) : "-",
                     has_setup ? duration_text(row["setup_seconds"]) : "-");
}

using Block = std::pair<std::string, std::vector<const Json*>>;

/// One row a case, under its heading.
std::vector<Block> blocks_of(const Json& result, bool name_threads) {
  std::vector<Block> blocks;
  std::map<std::string, std::size_t> places;
  for (const Json& row : result.at("benchmarks")) {
    if (row.at("verified") && (row.at("run_type") != "aggregate" || row.at("suite") == "ceilings")) continue;
    const std::string title = heading(row, name_threads);
    const auto [place, is_new] = places.emplace(title + to_text(row.value("size", Json())), blocks.size());
    if (is_new) blocks.push_back({title, {}});
    blocks[place->second].second.push_back(&row);
  }
  return blocks;
}

std::string summary(const std::vector<Block>& blocks, bool name_threads) {
  std::map<std::string, std::map<std::string, std::vector<double>>> speedups;
  for (const auto& [title, rows] : blocks) {
    const auto tuned = std::find_if(
        rows.begin(), rows.end(), [](const Json* row) { return row->at("variant") == "tuned" && row->at("verified"); });
    if (tuned == rows.end()) continue;
    const std::string kernel = text(**tuned, "kernel") + (name_threads ? ", " + threads_text(**tuned) : "");
    for (const Json* row : rows) {
      if (!row->at("peer") || !row->at("verified")) continue;
      speedups[kernel][text(*row, "variant")].push_back(number(*row, "real_time") / number(**tuned, "real_time"));
    }
  }
  std::string lines;
  for (const auto& [kernel, peers] : speedups) {
    for (const auto& [peer, ratios] : peers) {
      double log_sum = 0;
      for (const double ratio : ratios) log_sum += std::log(ratio);
      const auto [low, high] = std::minmax_element(ratios.begin(), ratios.end());
      lines += fmt::format("  {:<{}} {:>6.2f}x {:<18} ({:.2f} to {:.2f}, {} input{})\n", kernel, name_threads ? 27 : 15,
                           std::exp(log_sum / ratios.size()), peer, *low, *high, ratios.size(),
                           ratios.size() == 1 ? "" : "s");
    }
  }
  return lines.empty() ? "" : "\nSpeed-up of tuned over each peer, geometric mean:\n" + lines;
}

}  // namespace

std::string placement_line(const Json& placement, bool gpu) {
  const std::string devices = gpu ? " and " + counted(placement.at("devices"), "GPU") : "";
  const char* sharing = gpu ? "; ranks share a GPU" : "; ranks share cores";
  return fmt::format("{} on {}{}{}; {}, {} buffers\n", counted(placement.at("ranks").size(), "rank"),
                     counted(placement.at("nodes"), "node"), devices, placement.at("shared_devices") ? sharing : "",
                     text(placement, "mpi"), text(placement, "buffers"));
}

std::string result_table(const Json& result) {
  const Json& context = result.at("context");
  const bool name_threads = context.at("settings").at("threads").size() > 1;
  std::string table = fmt::format("{}; {} backend, Kokkos {}\n", text(context, "machine"), text(context, "backend"),
                                  text(context, "kokkos"));
  if (context.contains("label")) table = text(context, "label") + ": " + table;
  if (context.contains("placement")) table += placement_line(context["placement"], !context.at("gpu").is_null());
  for (const Json& ceilings : context.at("ceilings")) table += roofs_lines(ceilings, context.value("ranks", 1));

  const std::vector<Block> blocks = blocks_of(result, name_threads);
  if (blocks.empty()) return table;
  std::size_t width = 18;
  for (const auto& [title, rows] : blocks) {
    for (const Json* row : rows) width = std::max(width, label(*row).size());
  }
  table += "\n" + fmt::format(columns, fmt::format("{:<{}}", "variant", width), "time", "spread", "GB/s", "GFLOP/s",
                              "of roof  ", "vs peer", "set-up");
  std::set<std::string> notes;
  for (const auto& [title, rows] : blocks) {
    table += title + "\n";
    for (const Json* row : rows) table += case_line(*row, width, notes);
  }
  table +=
      "\nTimes are medians, for CG of one iteration. GB/s counts the same bytes for every variant (for a sparse "
      "matrix,\n"
      "CSR's), and the share of the roof those of its own layout. \"vs peer\" is the speed-up over the best peer.\n";
  const auto has = [&](const char* suite) {
    const auto of_suite = [&](const Block& block) { return block.second.front()->at("suite") == suite; };
    return std::any_of(blocks.begin(), blocks.end(), of_suite);
  };
  if (has("solve")) table += "In the solve suite, a time is of the whole solve.\n";
  if (has("dense")) table += "In the dense suite, GB/s counts each array once, and \"flops\" is the compute roof.\n";
  for (const std::string& note : notes) table += "* Above the roof: " + note + ".\n";
  table += summary(blocks, name_threads);
  for (const Json& finding : context.value("findings", Json::array())) {
    table += fmt::format("\n{}: {}\n  {}\n", text(finding, "suite"), text(finding, "matrix"), text(finding, "text"));
  }
  return table;
}

}  // namespace sparsemark::detail
