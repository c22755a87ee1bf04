#pragma once
// The jobs on the device: what is learnt of each alone, and the pools that run them together.

#include "harness/settings.hpp"
#include "suites/coschedule/jobs/jobs.hpp"
#include "suites/coschedule/logic/executor.hpp"
#include "suites/coschedule/options.hpp"

namespace sparsemark::detail::coschedule {

/// A catalogue with no jobs yet. Its two ceilings come from the ceilings suite's cases, run here because a worker does
/// not learn the run's own.
Catalogue measure_ceilings(const Sizes& sizes, const Settings& settings);

/// Queues a step of a job, and after the last one adds its answer to `digest`.
void queue_step(const JobKind& kind, const Job& job, const Launch& launch, int step, std::uint64_t* digest);

/// Zeroed words on the device.
class Digests {
 public:
  explicit Digests(std::int64_t count) : words_(count) {}

  std::uint64_t* at(int job) const { return reinterpret_cast<std::uint64_t*>(words_.data()) + job; }
  /// Both wait for the default instance.
  HostArray<std::uint64_t> read() const { return device::download_array(at(0), words_.size()); }
  void clear() const {
    words_.fill(0);
    device::fence();
  }

 private:
  device::Vector words_;
};

struct Examined {
  JobProfile profile;
  Verdict verdict;
  std::uint64_t digest = 0;  ///< of the answer that was checked
};

/// Checks a job against the host, and then times it at each launch size, where it must give the same answer.
Examined examine(const JobKind& kind, const Job& job, const Catalogue& ceilings);

/// Of the built-in jobs. The pools take all but the last, which is the finite-volume job that they do not have.
std::vector<std::string> job_names(const Options& options);

/// In the order of `job_names`. Needs a device::Session.
std::vector<JobKind> make_kinds(const Options& options);

struct Outcome {
  Timeline timeline;
  std::string problem;  ///< names the first job that failed, or whose answer is not the one that it gave alone
};

/// The jobs on the device, verified and profiled, and the streams that run them.
class Workload {
 public:
  /// The pools take the first `pooled` kinds.
  Workload(std::vector<JobKind> kinds, int pooled, const Options& options, const Settings& settings);

  /// Of the pooled kinds.
  const Catalogue& catalogue() const { return catalogue_; }
  int pooled() const { return static_cast<int>(catalogue_.jobs.size()); }
  /// The time of the rival that takes the job's place when the jobs run in turn, if one is faster.
  std::optional<double> rival_seconds(int kind) const;
  const Examined& examined(int kind) const { return examined_[kind]; }
  const JobKind& kind(int kind) const { return kinds_[kind]; }
  int streams() const { return static_cast<int>(shared_.size()); }
  /// Why there is one stream, or nothing if there are more.
  const std::string& in_turn() const { return in_turn_; }

  /// Queues a whole job on the default instance, at its best launch size.
  void queue_alone(int kind) const;

  /// With `one_stream`, each job has all of a CPU's threads, and gives way to a faster rival.
  Outcome run(const Pool& pool, Policy& policy, bool one_stream) const;

 private:
  using Queues = std::vector<std::unique_ptr<Queue>>;
  class DeviceStreams;

  struct Rival {
    JobKind kind;
    Job job;
    Examined examined;
  };
  std::optional<Rival> faster_rival(const JobKind& kind, const Examined& own) const;

  std::vector<JobKind> kinds_;
  bool priorities_;
  std::string in_turn_;
  Catalogue catalogue_;
  Catalogue with_rivals_;
  std::vector<std::optional<Rival>> rivals_;
  std::vector<Examined> examined_;
  std::vector<std::vector<Job>> jobs_;  ///< by kind and stream
  Digests digests_;                     ///< by place in the pool
  Queues whole_;
  Queues shared_;
};

}  // namespace sparsemark::detail::coschedule
