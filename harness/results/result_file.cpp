#include "harness/results/result_file.hpp"

#include <fmt/format.h>

#include <cmath>
#include <fstream>
#include <map>
#include <set>
#include <utility>

#include "harness/measure.hpp"
#include "harness/results/context.hpp"
#include "harness/results/roofs.hpp"
#include "matrices/errors.hpp"

namespace sparsemark::detail {
namespace {

constexpr double microseconds = 1e6;

/// A case's standing among the variants of the same kernel on the same input.
Json standing(const Measured& one, const std::vector<const Measured*>& rivals) {
  const Measured* best_peer = nullptr;
  const Measured* best_without_setup = nullptr;
  const auto keep_faster = [](const Measured*& best, const Measured* rival) {
    if (best == nullptr || rival->median() < best->median()) best = rival;
  };
  for (const Measured* rival : rivals) {
    if (rival->record.at("peer")) keep_faster(best_peer, rival);
    if (rival->number("setup_seconds") < rival->median()) keep_faster(best_without_setup, rival);
  }
  Json fields = Json::object();
  if (best_peer != nullptr) {
    fields = {{"best_peer", best_peer->text("variant")}, {"speedup", best_peer->median() / one.median()}};
  }
  if (best_without_setup != nullptr && one.median() < best_without_setup->median()) {
    fields["payback_calls"] = std::ceil(one.number("setup_seconds") / (best_without_setup->median() - one.median()));
  }
  return fields;
}

/// Google Benchmark's fields, then ours.
Json row_of(const Measured& one, std::size_t family, const Json& backend) {
  Json row = {{"name", one.name()},     {"family_index", family},  {"per_family_instance_index", 0},
              {"run_name", one.name()}, {"run_type", "iteration"}, {"repetitions", one.samples.size()},
              {"threads", 1},           {"backend", backend},      {"verified", one.ok()}};
  row.update(one.record);
  if (one.ok()) return row;
  // As in Google Benchmark's own error rows, since its compare.py needs these fields. That pairs only rows of one unit,
  // so it never takes this zero for a speed-up over a measured row.
  row.update({{"iterations", 0}, {"real_time", 0}, {"cpu_time", 0}, {"time_unit", "ns"}});
  const bool skipped = one.text("status") == status::skipped;
  row[skipped ? "skipped" : "error_occurred"] = true;
  row[skipped ? "skip_message" : "error_message"] = one.text("message");
  row.erase("message");
  return row;
}

Json timed(Json row, const Json& iterations, double seconds, double cpu_seconds) {
  row.update({{"iterations", iterations},
              {"real_time", seconds * microseconds},
              {"cpu_time", cpu_seconds * microseconds},
              {"time_unit", "us"}});
  return row;
}

Json median_row(const Measured& one, const Json& common) {
  const double median = one.median();
  Json row = timed(common, one.samples.size(), median, one.quantile(0.5, "cpu_seconds"));
  row.update({{"name", one.name() + "_median"},
              {"run_type", "aggregate"},
              {"aggregate_name", "median"},
              {"aggregate_unit", "time"},
              {"spread", (one.quantile(0.75) - one.quantile(0.25)) / median},
              {"bytes_per_second", one.number("effective_bytes") / median},
              {"moved_bytes_per_second", one.number("moved_bytes") / median},
              {"flops_per_second", one.number("flops") / median}});
  row.update(one.trace);
  return row;
}

Json portraits(const std::vector<Json>& entries) {
  Json matrices = Json::object();
  for (const Json& entry : entries) {
    if (!entry.contains("records")) continue;
    for (const Json& record : entry["records"]) {
      if (record.contains("portrait")) matrices[record.at("fingerprint").get<std::string>()] = record["portrait"];
    }
  }
  return matrices;
}

/// Adds what the workers reported, and returns the ceilings at each thread count.
std::map<int, Json> complete_context(Json& context, const std::vector<Json>& entries,
                                     const std::vector<Measured>& cases) {
  std::map<int, Json> ceilings;
  context.update(
      {{"gpu", nullptr}, {"peers", Json::object()}, {"workers", Json::array()}, {"ceilings", Json::array()}});
  for (const Json& entry : entries) {
    if (!entry.contains("worker") || ceilings.count(entry.at("host_threads")) != 0) continue;
    const int threads = entry["host_threads"];
    Json worker = {{"host_threads", threads}};
    worker.update(entry["worker"]);
    for (const char* shared : {"gpu", "peers", "placement"}) {
      if (!worker.contains(shared)) continue;
      context[shared] = worker.at(shared);
      worker.erase(shared);
    }
    context["workers"].push_back(worker);
    ceilings[threads] = derive_ceilings(cases, threads, worker.at("usable_caches"));
    if (!ceilings[threads].is_null()) context["ceilings"].push_back(ceilings[threads]);
  }
  std::set<std::string> warnings;
  for (const Json& entry : entries) {
    if (entry.contains("warning")) warnings.insert(entry["warning"]);
  }
  context["warnings"] = warnings;
  context["matrices"] = portraits(entries);
  context["machine"] = machine_name(context);
  return ceilings;
}

}  // namespace

Json make_result(const std::vector<Json>& entries, bool complete) {
  const std::vector<Measured> cases = join_processes(entries);
  Json context = entries.front();
  context["complete"] = complete;
  std::map<int, Json> ceilings = complete_context(context, entries, cases);
  const Json& suites = context["settings"].at("suites");
  const bool cold = context["settings"].at("cache") == "cold";

  std::map<std::string, std::vector<const Measured*>> contests;
  for (const Measured& one : cases) {
    if (one.ok()) contests[one.contest()].push_back(&one);
  }

  Json rows = Json::array();
  std::size_t family = 0;
  for (const Measured& one : cases) {
    // Ceilings that were measured unasked appear in the context alone, unless one of them went wrong.
    const bool asked = std::find(suites.begin(), suites.end(), one.text("suite")) != suites.end();
    if (!asked && (one.ok() || one.text("status") == status::skipped)) continue;
    const Json common = row_of(one, family++, context["backend"]);
    if (!one.ok()) {
      rows.push_back(common);
      continue;
    }
    for (std::size_t i = 0; i < one.samples.size(); ++i) {
      const Json& sample = one.samples[i];
      rows.push_back(timed(common, sample.at("operations"), sample.at("seconds"), sample.at("cpu_seconds")));
      rows.back().update({{"repetition_index", i}, {"process", sample.at("process")}});
    }
    rows.push_back(median_row(one, common));
    rows.back().update(place_under_roof(one, ceilings[one.threads()], cold));
    if (one.text("suite") != "ceilings") rows.back().update(standing(one, contests[one.contest()]));
  }
  return {{"context", context}, {"benchmarks", rows}};
}

void write_result(const OutputFile& output, const Json& result) {
  // A row a line keeps the file small and easy to search.
  std::string text = "{\"context\": " + to_text(result.at("context"), 1) + ",\n\"benchmarks\": [";
  const char* separator = "\n";
  for (const Json& row : result.at("benchmarks")) text += std::exchange(separator, ",\n") + to_text(row);
  StagedFile file = output.stage();
  file.write(text + "\n]}\n");
  file.commit();
}

Json read_result(const std::string& path) {
  Json result = Json::parse(std::ifstream(path), nullptr, false);
  if (!result.contains(Json::json_pointer("/context/sparsemark_format")) || !result.contains("benchmarks")) {
    throw InputError(path + ": not a sparsemark result file");
  }
  return result;
}

bool all_skipped(const Json& result) {
  bool any = false;
  for (const Json& row : result.at("benchmarks")) {
    if (row.at("suite") == "ceilings") continue;
    if (row.at("status") != status::skipped) return false;
    any = true;
  }
  return any;
}

int exit_status(const Json& result) {
  int worst = all_skipped(result) ? 2 : 0;
  for (const Json& row : result.at("benchmarks")) {
    if (row.at("status") == status::wrong || row["status"] == status::failed) return 1;
    if (row["status"] == status::bad_input) worst = 2;
  }
  return worst;
}

}  // namespace sparsemark::detail
