#include "harness/run/conditions.hpp"

#include <fmt/format.h>
#include <hwloc.h>
#include <sched.h>
#include <unistd.h>
#include <algorithm>
#include <chrono>
#include <fstream>
#include <memory>
#include <set>
#include <thread>

#include "harness/nvml.hpp"
#include "harness/ranks.hpp"
#include "harness/results/build_info.hpp"
#include "harness/timing.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail {
namespace {

int count_processors(const std::set<std::string>& lists) {
  std::string all;
  for (const std::string& list : lists) all += (all.empty() ? "" : ",") + list;
  const std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)> set(hwloc_bitmap_alloc(), hwloc_bitmap_free);
  hwloc_bitmap_list_sscanf(set.get(), all.c_str());
  return hwloc_bitmap_weight(set.get());
}

double busy_seconds(const cpu_set_t& ours) {
  std::ifstream file("/proc/stat");
  double ticks = 0;
  for (std::string line; std::getline(file, line) && line.rfind("cpu", 0) == 0;) {
    int processor = 0;
    double user = 0;
    double nice = 0;
    double system = 0;
    if (line[3] == ' ' || std::sscanf(line.c_str(), "cpu%d %lf %lf %lf", &processor, &user, &nice, &system) < 4)
      continue;
    if (CPU_ISSET(processor, &ours)) ticks += user + nice + system;
  }
  return ticks / static_cast<double>(sysconf(_SC_CLK_TCK));
}

}  // namespace

std::vector<std::string> warnings_of(const Conditions& c) {
  std::vector<std::string> warnings;
  const std::string build = lower_case(c.build_type);
  if (build != "release" && build != "relwithdebinfo") {
    warnings.push_back(fmt::format("this is a {} build; measure with a Release one", c.build_type));
  }
  const std::set<std::string> places(c.affinity.begin(), c.affinity.end());
  const int threads = static_cast<int>(c.affinity.size());
  if (const int processors = count_processors(places); threads > processors) {
    warnings.push_back(fmt::format("{} threads share {} processor{}", threads, processors, processors > 1 ? "s" : ""));
  } else if (threads > 1 && places.size() == 1) {
    warnings.emplace_back("the threads are not bound to cores of their own; see --bind");
  }
  if (c.other_load > std::max(0.6, 0.05 * c.processors)) {
    warnings.push_back(fmt::format("other programs keep {:.1f} of {} processors busy", c.other_load, c.processors));
  }
  if (c.gpu_busy_percent > 25) warnings.push_back(fmt::format("the GPU is already {}% busy", c.gpu_busy_percent));
  // Its own power cap is left out: a dense product reaches that on any card.
  constexpr std::uint64_t heat = 0x20 | 0x40;
  constexpr std::uint64_t hardware = 0x08 | 0x80;
  if ((c.gpu_slowdowns & (heat | hardware)) != 0) {
    const char* const cause = (c.gpu_slowdowns & heat) != 0 ? "heat" : "its hardware's protection";
    warnings.push_back(fmt::format("the GPU is throttled by {}", cause));
  }
  return warnings;
}

void observe_host(Conditions& conditions) {
  cpu_set_t ours;
  if (sched_getaffinity(0, sizeof ours, &ours) != 0) return;
  const auto start = Clock::now();
  const double before = busy_seconds(ours);
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  const double busy = busy_seconds(ours) - before;
  conditions.other_load = busy / seconds_since(start);
  conditions.processors = CPU_COUNT(&ours);
}

void observe_gpu(const std::string& address, Conditions& conditions) {
  void* const gpu = nvml_device(address);
  if (gpu == nullptr) {
    std::ifstream("/sys/bus/pci/devices/" + lower_case(address) + "/gpu_busy_percent") >> conditions.gpu_busy_percent;
    return;
  }
  unsigned cores_and_memory[2] = {};
  nvml("nvmlDeviceGetUtilizationRates", gpu, &cores_and_memory[0]);
  conditions.gpu_busy_percent = cores_and_memory[0];
  nvml("nvmlDeviceGetCurrentClocksThrottleReasons", gpu, &conditions.gpu_slowdowns);
}

Watch::Watch(Journal& journal) : journal_(journal) {
  conditions_.build_type = build_info.build_type;
  if (ranks::count() == 1) observe_host(conditions_);  // Waiting ranks spin.
}

void Watch::worker_started(const WorkerThreads& worker) {
  conditions_.affinity = worker.affinity;
  // Later, the GPU would look busy with the run's own work.
  if (gpu_address_.empty() && worker.gpu_address) {
    gpu_address_ = *worker.gpu_address;
    observe_gpu(gpu_address_, conditions_);
  }
  report();
}

void Watch::group_finished() {
  if (gpu_address_.empty()) return;
  Conditions now;
  observe_gpu(gpu_address_, now);
  conditions_.gpu_slowdowns = now.gpu_slowdowns;
  report();
}

void Watch::report() {
  for (const std::string& warning : warnings_of(conditions_)) {
    if (!said_.insert(warning).second) continue;
    fmt::print(stderr, "{}sparsemark: warning: {}\n", isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "", warning);
    journal_.append({{}, {}, {}, warning});
  }
}

}  // namespace sparsemark::detail
