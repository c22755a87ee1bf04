#pragma once
// What would spoil a run's numbers. A run goes on regardless; it says so, and its result keeps what it said.

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "harness/format/result_file.hpp"

namespace sparsemark::detail {

struct Conditions {
  std::string build_type = "Release";
  std::vector<std::string> affinity{};  ///< for each thread that runs kernels, its processors, such as "0-1"
  double other_load = 0;                ///< the processors that other programs keep busy
  int processors = 1;                   ///< those that the run may use
  unsigned gpu_busy_percent = 0;        ///< before the run
  std::uint64_t gpu_slowdowns = 0;      ///< NVML's reasons for lowering the clocks
};

std::vector<std::string> warnings_of(const Conditions& conditions);

/// Fills in the load and the processors, from a tenth of a second of watching them.
void observe_host(Conditions& conditions);

/// Fills in what the driver tells of the GPU at a PCI address. AMD's tells only how busy it is.
void observe_gpu(const std::string& address, Conditions& conditions);

/// Keeps an eye on a run's conditions. Each warning goes once to standard error and to the journal.
class Watch {
 public:
  /// Before any worker starts, whose threads would count as load.
  explicit Watch(Journal& journal);

  void worker_started(const WorkerThreads& worker);
  void group_finished();

 private:
  void report();

  Journal& journal_;
  Conditions conditions_;
  std::string gpu_address_;
  std::set<std::string> said_;
};

}  // namespace sparsemark::detail
