#pragma once
// A run: a supervisor that keeps the files, and workers that measure for it.

#include <memory>

#include "harness/case.hpp"
#include "harness/results/result.hpp"

namespace sparsemark::detail {

struct Output {
  std::string path;  ///< of the result file; empty for none
  bool resume = false;
  bool overwrite = false;
  std::string study;   ///< the file that options came from, if any
  std::string commit;  ///< to record in the place of this build's, if any
  std::string label;
  bool quiet = false;  ///< no progress and no warnings, for a run whose times are not wanted
};

/// What the harness needs of the suites and the peers.
struct Plan {
  std::function<std::vector<Group>(const Settings&)> groups;
  /// Adds what can be said only of a whole result.
  std::function<void(Result&)> conclude;
  /// Called with the device running.
  std::function<std::map<std::string, std::string>()> peer_versions;
};

/// What measures groups for the supervisor.
class Worker {
 public:
  virtual ~Worker() = default;
  virtual const WorkerDescription& description() const = 0;

  /// If the worker dies, the records say so, and it is no longer `alive`.
  virtual std::vector<Record> measure(std::size_t number, const Group& group) = 0;
  virtual bool alive() const = 0;
};

/// A copy of this program with so many threads. Throws device::Unavailable if it cannot start.
std::unique_ptr<Worker> start_worker(const Settings& settings, int threads);

/// The command that makes this program such a worker, and what it then does.
inline constexpr const char* worker_command = "worker";
void serve(const Plan& plan);

/// Needs a device::Session. Throws unless OpenMP gives every thread that was asked for.
WorkerDescription describe_worker(const Plan& plan);

/// Has workers measure every group at every thread count, and returns the result. The file is brought up to date as
/// groups finish; beside it, until the run is complete, lies the journal. Never starts the device itself.
using StartWorker = std::function<std::unique_ptr<Worker>(const Settings&, int threads)>;
Result supervise(const Settings& settings, const Plan& plan, const Output& output,
                 const std::vector<std::string>& command, const StartWorker& start = start_worker);

/// The same under a launcher, called by every rank. Each is a worker, and rank 0 is the supervisor too and alone gets
/// the result. The settings name one thread count, which the ranks have taken, and one process.
Result supervise_ranks(const Settings& settings, const Plan& plan, const Output& output,
                       const std::vector<std::string>& command);

}  // namespace sparsemark::detail
