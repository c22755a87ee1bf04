#include "harness/measure.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "harness/device/device.hpp"
#include "harness/energy.hpp"
#include "harness/ranks.hpp"
#include "harness/results/result.hpp"
#include "harness/timing.hpp"
#include "matrices/errors.hpp"

namespace sparsemark::detail {
namespace {

/// Runs `step`, and returns the status and message for what it threw, if it did.
template <class Step>
std::optional<std::pair<Status, std::string>> failure_in(const Step& step) {
  try {
    ranks::together(step);
    return std::nullopt;
  } catch (const UnsupportedInput& error) {
    return {{Status::skipped, error.what()}};
  } catch (const InputError& error) {
    return {{Status::bad_input, error.what()}};
  } catch (const std::bad_alloc&) {
    return {{Status::skipped, "it does not fit in memory"}};
  } catch (const std::exception& error) {
    return {{Status::failed, error.what()}};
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
std::optional<Prepared> prepare_and_verify(const Group& group, const Case& one, Record& record) {
  std::optional<Prepared> prepared;
  if (!group.matrix.empty() && needs_rehearsal(group, one)) ranks::together([&] { one.prepare(); });
  double setup_seconds = 0;
  ranks::together([&] { setup_seconds = fenced_seconds([&] { prepared = one.prepare(); }); });
  setup_seconds = ranks::max(setup_seconds);
  if (!prepared->plan.empty()) record.plan = prepared->plan;

  Verdict verdict;
  ranks::together([&] { verdict = prepared->verify(); });
  verdict = verdict_of_all(verdict);
  if (!verdict.problem.empty()) {
    record.status = Status::wrong;
    record.message = "wrong result: " + verdict.problem;
    return std::nullopt;
  }
  record.status = Status::ok;
  if (prepared->verified_plan) std::tie(record.plan, prepared->gains_from) = prepared->verified_plan();
  if (!prepared->gains_from.empty()) record.gains_from = prepared->gains_from;
  record.work = prepared->work.times(prepared->repeats_of_work ? prepared->repeats_of_work() : 1);
  record.work.working_set_bytes = prepared->work.working_set_bytes;
  record.setup_seconds = setup_seconds;
  record.error = verdict.error;
  if (prepared->operations > 1) record.operations_per_call = prepared->operations;
  return prepared;
}

/// Energy takes far longer to measure than time. So by default a kernel gets it for `tuned`, the fastest of our
/// variants and the fastest peer.
bool wants_energy(const Record& record, const std::vector<Record>& group, const Settings& settings) {
  const Operation operation = record.meaning.operation;
  if (operation != Operation::product && operation != Operation::iteration && operation != Operation::solution)
    return false;
  const auto beats_it = [&](const Record& rival) {
    return rival.ok() && rival.kernel == record.kernel && rival.peer == record.peer &&
           Row{rival}.seconds() < Row{record}.seconds();
  };
  return settings.energy == "all" || record.variant == "tuned" || std::none_of(group.begin(), group.end(), beats_it);
}

std::optional<Energy> energy_of(const Prepared& prepared, const Sample& sample) {
  static std::vector<EnergyCounter> counters = energy_counters();
  if (counters.empty()) return std::nullopt;
  double seconds = 0;
  double operations = 0;
  Energy energy;
  energy.watts = watts_during(counters, [&] {
    seconds += seconds_of_calls(prepared, sample.operations / prepared.operations);
    operations += sample.operations;
  });
  for (const auto& [part, watts] : energy.watts) energy.joules += watts * seconds / operations;
  return energy.watts.empty() ? std::nullopt : std::optional(energy);
}

}  // namespace

std::vector<Record> unmeasured_group(const Group& group, Status status, const std::string& message) {
  std::vector<Record> records;
  for (const Case& one : group.cases) {
    Record& record = records.emplace_back();
    record.suite = group.suite;
    record.kernel = one.kernel;
    record.variant = one.variant;
    record.peer = one.peer;
    record.meaning = one.meaning;
    record.matrix = group.matrix;
    if (group.matrix.empty()) record.size = group.size;
    record.parameters = one.parameters;
    record.status = status;
    record.message = message;
  }
  return records;
}

std::vector<Record> measure_group(const Group& group, const Settings& settings) {
  std::optional<MatrixFacts> facts;
  if (const auto failure = failure_in([&] { facts = group.load(); })) {
    return unmeasured_group(group, failure->first, failure->second);
  }

  std::vector<Record> records = unmeasured_group(group, Status::failed, "");
  std::vector<std::optional<Prepared>> prepared(group.cases.size());
  std::vector<const Prepared*> fit;
  for (std::size_t i = 0; i < prepared.size(); ++i) {
    Record& record = records[i];
    record.facts = facts;
    if (facts) facts->plot.reset();
    const auto failure = failure_in([&] { prepared[i] = prepare_and_verify(group, group.cases[i], record); });
    if (failure) std::tie(record.status, record.message) = *failure;
    if (prepared[i]) fit.push_back(&*prepared[i]);
  }

  Settings timing = settings;
  if (records.front().is_probe()) timing.cache = "warm";  // The cache roofs need their data to stay.
  const auto samples = time_in_turn(fit, timing);
  for (std::size_t i = 0, next = 0; i < prepared.size(); ++i) {
    if (!prepared[i]) continue;
    if (prepared[i]->counters) records[i].counters = prepared[i]->counters();
    if (const double* own = records[i].counters.find("setup_seconds")) records[i].setup_seconds = *own;
    if (prepared[i]->trace) records[i].trace = prepared[i]->trace();
    records[i].samples = samples[next++];
  }
  // The counters would take in the flushes of a cold cache, and would leave out other ranks' nodes.
  if (settings.energy == "none" || settings.cold() || ranks::count() > 1) return records;
  for (std::size_t i = 0; i < prepared.size(); ++i) {
    if (prepared[i] && wants_energy(records[i], records, settings))
      records[i].energy = energy_of(*prepared[i], records[i].samples.front());
  }
  return records;
}

}  // namespace sparsemark::detail
