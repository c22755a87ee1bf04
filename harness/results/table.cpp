#include "harness/results/table.hpp"

#include <cmath>
#include <set>

#include "harness/results/text.hpp"

namespace sparsemark::detail {
namespace {

std::string giga(double rate) { return rate > 0 ? three_digits(rate / 1e9) : "-"; }

std::string roofs_line(const Ceilings& ceilings, int ranks) {
  std::vector<std::string> parts;
  parts.reserve(ceilings.roofs.size());
  for (const auto& roof : ceilings.roofs) {
    parts.push_back(fmt::format("{} {} GB/s", printable(roof.level), giga(roof.bytes_per_second)));
  }
  if (ceilings.flops_per_second) parts.push_back(giga(*ceilings.flops_per_second) + " GFLOP/s");
  if (ceilings.float_flops_per_second) parts.push_back(giga(*ceilings.float_flops_per_second) + " GFLOP/s in float");
  for (const auto& [way, rates] : ceilings.link_bytes_per_second) {
    if (const double* rate = rates.find("pinned"))
      parts.push_back(fmt::format("{} {} GB/s", printable(way), giga(*rate)));
  }
  if (const double* launch = ceilings.launch_seconds.find("queued"))
    parts.push_back("launch " + duration_text(*launch));
  const std::string whose = ranks > 1 ? fmt::format("{} ranks of ", ranks) : "";
  return fmt::format("Roofs, {}{}: {}\n", whose, counted(ceilings.host_threads, "thread"), fmt::join(parts, ", "));
}

std::string threads_text(const Row& row, bool name_threads) {
  return name_threads ? ", " + counted(row.host_threads, "thread") : "";
}

std::string heading(const Row& row, const TableStyle& style) {
  std::string input = row.size ? count_text(*row.size) + " elements" : row.matrix;
  if (row.facts)
    input += fmt::format(" ({}{} entries)", row.facts->tiled ? "tiled, " : "", count_text(row.facts->entries));
  for (const auto& [name, words] : style.headings) {
    if (const std::string* value = row.parameters.find(name)) input += ", " + words(*value);
  }
  const std::string suite = row.kernel.find(row.suite) != std::string::npos ? "" : row.suite + " ";
  return printable(suite + row.kernel + ": " + input);
}

std::string label(const Row& row, const TableStyle& style) {
  std::string words = row.variant;
  for (const auto& [name, value] : row.parameters) {
    if (style.headings.find(name) == nullptr) words += " " + value;
  }
  return printable(words);
}

constexpr const char* columns = "  {} {:>8} {:>6} {:>7} {:>8} {:>12} {:>8} {:>9}\n";

std::string case_line(const Row& row, const std::string& variant) {
  const char* const outcome = row.status == Status::skipped ? "skipped" : "FAILED";
  if (!row.ok()) return fmt::format("  {} {}: {}\n", variant, outcome, printable(row.message));
  const Standing& standing = row.standing;
  std::string roof = "-";
  if (standing.roof_share) {
    roof = fmt::format("{:.0f}%{} {:<6}", 100 * standing.compute_share.value_or(*standing.roof_share),
                       standing.roof_note ? "*" : "",
                       standing.compute_share ? "flops" : printable(standing.memory_level.value_or("")));
  }
  return fmt::format(columns, variant, duration_text(row.seconds()),
                     row.samples.size() > 1 ? fmt::format("{:.0f}%", 100 * row.spread()) : "-",
                     giga(row.work.effective_bytes / row.seconds()), giga(row.work.flops / row.seconds()), roof,
                     standing.speedup ? fmt::format("{:.2f}x", *standing.speedup) : "-",
                     row.setup_seconds >= 1e-5 && row.facts ? duration_text(row.setup_seconds) : "-");
}

std::string energy_text(double joules) {
  if (joules >= 0.9995) return three_digits(joules) + " J";
  return joules >= 0.9995e-3 ? three_digits(joules * 1e3) + " mJ" : three_digits(joules * 1e6) + " uJ";
}

std::string energy_note(const Energy& energy) {
  std::vector<std::string> parts;
  for (const auto& [part, watts] : energy.watts) parts.push_back(printable(part));
  return fmt::format("Energy is all that these parts drew meanwhile, idle power included: {}.", fmt::join(parts, ", "));
}

std::string summary(const Result& result, bool name_threads) {
  std::map<std::string, std::map<std::string, std::vector<double>>> speedups;
  std::map<std::string, std::map<std::string, std::map<std::string, int>>> gaining;
  for (const Row& row : result.rows) {
    if (row.variant != "tuned") continue;
    for (const auto& [peer, ratio] : row.standing.speedups) {
      const std::string kernel = printable(row.kernel) + threads_text(row, name_threads);
      speedups[kernel][printable(peer)].push_back(ratio);
      if (row.gains_from) ++gaining[kernel][printable(peer)][printable(*row.gains_from)];
    }
  }
  std::string lines;
  for (const auto& [kernel, peers] : speedups) {
    for (const auto& [peer, ratios] : peers) {
      double log_sum = 0;
      for (const double ratio : ratios) log_sum += std::log(ratio);
      std::string inputs = counted(ratios.size(), "input");
      for (const auto& [source, count] : gaining[kernel][peer]) inputs += fmt::format("; {} by {}", count, source);
      const auto [low, high] = std::minmax_element(ratios.begin(), ratios.end());
      lines += fmt::format("  {:<{}} {:>6.2f}x {:<18} ({:.2f} to {:.2f}, {})\n", kernel, name_threads ? 27 : 15,
                           std::exp(log_sum / ratios.size()), peer, *low, *high, inputs);
    }
  }
  return lines.empty() ? "" : "\nSpeed-up of tuned over each peer, geometric mean:\n" + lines;
}

}  // namespace

std::string placement_line(const RankPlacement& placement, bool gpu) {
  const std::string devices = gpu ? " and " + counted(placement.devices, "GPU") : "";
  const char* sharing = gpu ? "; ranks share a GPU" : "; ranks share cores";
  return fmt::format("{} on {}{}{}; {}, {} buffers\n", counted(placement.ranks.size(), "rank"),
                     counted(placement.nodes, "node"), devices, placement.shared_devices ? sharing : "",
                     printable(placement.mpi), printable(placement.buffers));
}

std::string result_table(const Result& result, Named<TableStyle> styles) {
  const Context& context = result.context;
  const Platform& platform = context.platform;
  const bool name_threads = context.settings.threads.size() > 1;
  std::string table = printable(fmt::format("{}{}; {} backend, Kokkos {}", context.label ? *context.label + ": " : "",
                                            context.machine, context.backend, context.kokkos)) +
                      "\n";
  if (platform.placement) table += placement_line(*platform.placement, platform.gpu.has_value());
  for (const Ceilings& ceilings : context.ceilings) table += roofs_line(ceilings, context.ranks.value_or(1));

  const auto is_shown = [](const Row& row) { return !row.ok() || !row.is_probe(); };
  std::size_t width = 18;
  for (const Row& row : result.rows) width = std::max(width, is_shown(row) ? label(row, styles[row.suite]).size() : 0);
  Named<std::string> blocks;
  std::set<std::string> notes;
  for (const Row& row : result.rows) {
    if (!is_shown(row)) continue;
    const TableStyle& style = styles[row.suite];
    const std::string title = heading(row, style) + threads_text(row, name_threads);
    std::string& block = blocks[title + std::to_string(row.size.value_or(0))];
    block += (block.empty() ? title + "\n" : "") + case_line(row, fmt::format("{:<{}}", label(row, style), width));
    if (row.energy) {
      block.insert(block.size() - 1, fmt::format("  {:>8}", energy_text(row.energy->joules)));
      notes.insert(energy_note(*row.energy));
    }
    if (row.gains_from) block.insert(block.size() - 1, "  by " + printable(*row.gains_from));
    if (!style.note.empty()) notes.insert(style.note);
    if (row.standing.roof_note) notes.insert("* Above the roof: " + printable(*row.standing.roof_note) + ".");
  }
  if (blocks.empty()) return table;

  table += "\n" + fmt::format(columns, fmt::format("{:<{}}", "variant", width), "time", "spread", "GB/s", "GFLOP/s",
                              "of roof  ", "vs peer", "set-up");
  for (const auto& [key, block] : blocks) table += block;
  table +=
      "\nTimes are medians, for CG of one iteration. GB/s counts the same bytes for every variant (for a sparse "
      "matrix,\n"
      "CSR's), and the share of the roof those of its own layout. \"vs peer\" is the speed-up over the best peer.\n";
  for (const std::string& note : notes) table += note + "\n";
  table += summary(result, name_threads);
  for (const Finding& finding : context.findings) {
    table +=
        fmt::format("\n{}: {}\n  {}\n", printable(finding.suite), printable(finding.matrix), printable(finding.text));
  }
  return table;
}

}  // namespace sparsemark::detail
