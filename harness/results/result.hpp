#pragma once
// A result, and every figure that is derived from its samples. The report reads these, and does not derive them again.

#include "harness/results/context.hpp"

namespace sparsemark::detail {

/// How a case stands against the roofs and against the other variants.
struct Standing {
  std::optional<std::string> memory_level;
  std::optional<double> roof_share;
  std::optional<double> compute_share;  ///< only if it is above `roof_share`
  std::optional<std::string> roof_note;
  std::optional<std::string> best_peer;
  std::optional<double> speedup;
  Counters speedups;  ///< over each peer
  std::optional<double> payback_calls;
  SPARSEMARK_FIELDS(memory_level, roof_share, compute_share, roof_note, best_peer, speedup, speedups, payback_calls)
};

/// One case at one thread count, with the samples of all its processes. It is ok only if every process found it so.
struct Row : Record {
  Standing standing{};
  Counters figures{};  ///< what its suite derives besides, which a file holds beside the standing

  /// Of one member of the samples.
  double quantile(double share, double Sample::*member = &Sample::seconds) const;
  double seconds() const { return quantile(0.5); }
  double spread() const { return (quantile(0.75) - quantile(0.25)) / seconds(); }

  /// Its name in a result file, which no other case has.
  std::string name() const;
};

struct Result {
  Context context;
  std::vector<Row> rows;

  /// Whether there were cases to measure beside the roofs, and every one was skipped.
  bool all_skipped() const;

  /// 1 if any case was wrong or failed, or else 2 if any input was bad or all were skipped, or else 0.
  int exit_status() const;
};

struct WorkerDescription {
  WorkerThreads threads;
  Platform platform;
  SPARSEMARK_FIELDS(threads, platform)
};

/// One thing that happened in a run: a worker started, a group was measured, or a warning was given.
struct RunEvent {
  std::optional<WorkerDescription> worker{};
  std::vector<std::size_t> task{};  ///< the process, the threads and the group's number
  std::vector<Record> records{};
  std::optional<std::string> warning{};
  SPARSEMARK_FIELDS(worker, task, records, warning)
};

/// The result that the events amount to, in the order in which its cases first appear.
Result make_result(Context context, const std::vector<RunEvent>& events);

/// The ceilings at one thread count, if the memory roof was measured. Each is the fastest sample of the best kernel: a
/// roof is what the machine can do, not what it usually does.
std::optional<Ceilings> derive_ceilings(const std::vector<Row>& rows, const WorkerThreads& threads);
void place_under_roof(Row& row, const Ceilings& ceilings, bool cold);

}  // namespace sparsemark::detail
