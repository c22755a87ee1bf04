#include "harness/measure.hpp"

#include <cmath>
#include <set>

#include "harness/device/device.hpp"
#include "harness/ranks.hpp"
#include "harness/timing.hpp"
#include "matrices/errors.hpp"

namespace sparsemark::detail {
namespace {

void set_outcome(Json& record, const char* outcome, const std::string& message) {
  record["status"] = outcome;
  record["message"] = message;
}

/// Runs `step`, and returns the status and message for what it threw, if it did.
template <class Step>
std::optional<std::pair<const char*, std::string>> failure_in(const Step& step) {
  try {
    ranks::together(step);
    return std::nullopt;
  } catch (const UnsupportedInput& error) {
    return {{status::skipped, error.what()}};
  } catch (const InputError& error) {
    return {{status::bad_input, error.what()}};
  } catch (const std::bad_alloc&) {
    return {{status::skipped, "it does not fit in memory"}};
  } catch (const std::exception& error) {
    return {{status::failed, error.what()}};
  }
}

/// A first set-up also loads code and makes library handles, which is no part of its cost. A GPU loads each kernel on
/// first use, and a new matrix may need new ones.
bool needs_rehearsal(const Group& group, const Case& one) {
  static std::set<std::string> seen;
  return seen.insert(group.suite + "/" + one.variant).second || device::is_gpu();
}

/// The lowest rank's problem, if any has one, and the largest error.
Verdict verdict_of_all(const Verdict& own) {
  Verdict all{ranks::max(own.error), ""};
  const std::vector<std::string> problems = ranks::all_gather(own.problem);
  for (int rank = ranks::count() - 1; rank >= 0; --rank) {
    if (problems[rank].empty()) continue;
    all.problem = (ranks::count() > 1 ? "on rank " + std::to_string(rank) + ", " : "") + problems[rank];
  }
  return all;
}

/// Returns the case if it is fit to be timed.
std::optional<Prepared> prepare_and_verify(const Group& group, const Case& one, Json& record) {
  std::optional<Prepared> prepared;
  if (!group.matrix.empty() && needs_rehearsal(group, one)) ranks::together([&] { one.prepare(); });
  double setup_seconds = 0;
  ranks::together([&] { setup_seconds = fenced_seconds([&] { prepared = one.prepare(); }); });
  setup_seconds = ranks::max(setup_seconds);
  if (!prepared->plan.empty()) record["plan"] = prepared->plan;
  Verdict verdict;
  ranks::together([&] { verdict = prepared->verify(); });
  verdict = verdict_of_all(verdict);
  if (!verdict.problem.empty()) {
    set_outcome(record, status::wrong, "wrong result: " + verdict.problem);
    return std::nullopt;
  }
  record["status"] = status::ok;
  record.erase("message");
  const std::int64_t repeats = prepared->repeats_of_work ? prepared->repeats_of_work() : 1;
  record.update({{"flops", repeats * prepared->work.flops},
                 {"effective_bytes", repeats * prepared->work.effective_bytes},
                 {"moved_bytes", repeats * prepared->work.moved_bytes},
                 {"working_set_bytes", prepared->work.working_set_bytes},
                 {"setup_seconds", setup_seconds},
                 {"error", verdict.error}});
  if (prepared->operations > 1) record["operations_per_call"] = prepared->operations;
  return prepared;
}

Json portrait_of(const MatrixFacts& facts) {
  Json bins = Json::array();
  for (const LengthBin& bin : facts.row_lengths)
    bins.push_back({{"from", bin.from}, {"to", bin.to}, {"rows", bin.rows}});
  return {{"thumbnail", facts.thumbnail}, {"row_lengths", bins}};
}

Json fields_of(const Trace& trace) {
  Json fields = Json::object();
  for (const auto& [iteration, residual] : trace.residuals) {
    if (!std::isfinite(residual)) break;
    fields["residuals"]["iterations"].push_back(iteration);
    fields["residuals"]["relative"].push_back(residual);
  }
  for (const auto& [label, seconds] : trace.kernel_seconds) fields["kernel_seconds"][label] = seconds;
  for (const auto& [name, values] : trace.series) fields["series"][name] = values;
  return fields;
}

}  // namespace

Json unmeasured_group(const Group& group, const char* outcome, const std::string& message) {
  Json records = Json::array();
  for (const Case& one : group.cases) {
    Json record = {{"suite", group.suite},
                   {"kernel", one.kernel},
                   {"variant", one.variant},
                   {"peer", one.peer},
                   {"matrix", group.matrix}};
    if (group.matrix.empty()) record["size"] = group.size;
    for (const auto& [name, value] : one.parameters) record["parameters"][name] = value;
    set_outcome(record, outcome, message);
    records.push_back(std::move(record));
  }
  return records;
}

Json measure_group(const Group& group, const Settings& settings) {
  std::optional<MatrixFacts> facts;
  if (const auto failure = failure_in([&] { facts = group.load(); })) {
    return unmeasured_group(group, failure->first, failure->second);
  }

  Json records = unmeasured_group(group, status::failed, "");
  std::vector<std::optional<Prepared>> prepared(group.cases.size());
  std::vector<const Prepared*> fit;
  for (std::size_t i = 0; i < prepared.size(); ++i) {
    Json& record = records[i];
    if (facts) {
      record.update({{"rows", facts->rows},
                     {"cols", facts->cols},
                     {"entries", facts->entries},
                     {"fingerprint", facts->fingerprint},
                     {"tiled", facts->tiled}});
      if (!facts->sha256.empty()) record["sha256"] = facts->sha256;
      if (i == 0 && (facts->rows == 0 || !facts->row_lengths.empty())) record["portrait"] = portrait_of(*facts);
    }
    const auto failure = failure_in([&] { prepared[i] = prepare_and_verify(group, group.cases[i], record); });
    if (failure) set_outcome(record, failure->first, failure->second);
    if (prepared[i]) fit.push_back(&*prepared[i]);
  }

  Settings timing = settings;
  if (group.suite == "ceilings") timing.cache = "warm";  // The cache roofs need their data to stay.
  const auto samples = time_in_turn(fit, timing);
  for (std::size_t i = 0, next = 0; i < prepared.size(); ++i) {
    if (!prepared[i]) continue;
    if (prepared[i]->counters) {
      for (const auto& [name, value] : prepared[i]->counters()) records[i]["counters"][name] = value;
    }
    if (prepared[i]->trace) records[i]["trace"] = fields_of(prepared[i]->trace());
    for (const Sample& sample : samples[next++]) {
      records[i]["samples"].push_back(
          {{"operations", sample.operations}, {"seconds", sample.seconds}, {"cpu_seconds", sample.cpu_seconds}});
    }
  }
  return records;
}

}  // namespace sparsemark::detail
