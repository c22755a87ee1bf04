#include "harness/energy.hpp"

#include <algorithm>
#include <atomic>
#include <fstream>
#include <future>
#include <thread>

#include "harness/device/device.hpp"
#include "harness/device/selection.hpp"
#include "harness/nvml.hpp"
#include "harness/timing.hpp"

namespace sparsemark::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds reading_interval(4);
constexpr double patience_seconds = 3;

std::optional<double> joules_in(const fs::path& file) {
  double microjoules = 0;
  return std::ifstream(file) >> microjoules ? std::optional(microjoules * 1e-6) : std::nullopt;
}

std::optional<double> joules_of(void* gpu) {
  unsigned long long millijoules = 0;
  if (!nvml("nvmlDeviceGetTotalEnergyConsumption", gpu, &millijoules)) return std::nullopt;
  return millijoules * 1e-3;
}

/// Reads every counter until the work stops, and says in `enough` when it may.
std::vector<MeanPower> watch(const std::vector<EnergyCounter>& counters, const std::atomic<bool>& working,
                             std::atomic<bool>& enough) {
  std::vector<MeanPower> means;
  means.reserve(counters.size());
  for (const EnergyCounter& counter : counters) means.emplace_back(counter.range);
  for (const auto start = Clock::now(); working; std::this_thread::sleep_for(reading_interval)) {
    for (std::size_t i = 0; i < counters.size(); ++i) {
      const auto joules = counters[i].joules();
      if (joules && working) means[i].add(seconds_since(start), *joules);
    }
    const auto known = [](const MeanPower& mean) { return mean.watts().has_value(); };
    enough = std::all_of(means.begin(), means.end(), known) || seconds_since(start) > patience_seconds;
  }
  return means;
}

}  // namespace

std::vector<EnergyCounter> rapl_counters(const fs::path& powercap) {
  std::vector<EnergyCounter> counters;
  std::error_code absent;
  for (const auto& zone : fs::directory_iterator(powercap, absent)) {
    // The zones of intel-rapl-mmio repeat these, core and uncore are within a package, and psys holds them all.
    if (zone.path().filename().string().rfind("intel-rapl:", 0) != 0) continue;
    std::string name;
    std::ifstream(zone.path() / "name") >> name;
    const bool is_package = name.rfind("package-", 0) == 0;
    const auto read = [file = zone.path() / "energy_uj"] { return joules_in(file); };
    const auto range = joules_in(zone.path() / "max_energy_range_uj");
    if ((is_package || name == "dram") && range && read())
      counters.push_back({is_package ? "cpu" : name, read, *range});
  }
  std::sort(counters.begin(), counters.end(), [](const auto& a, const auto& b) { return a.part < b.part; });
  return counters;
}

std::vector<EnergyCounter> energy_counters() {
  const char* const powercap = std::getenv("SPARSEMARK_POWERCAP");
  std::vector<EnergyCounter> counters = rapl_counters(powercap != nullptr ? powercap : "/sys/class/powercap");
  void* const gpu = device::is_gpu() ? nvml_device(device::selected().address) : nullptr;
  if (gpu != nullptr && joules_of(gpu)) counters.insert(counters.begin(), {"gpu", [gpu] { return joules_of(gpu); }});
  return counters;
}

void MeanPower::add(double seconds, double joules) {
  const double step = joules - last_reading_.value_or(joules);
  last_reading_ = joules;
  if (step == 0 || seconds < settling_seconds) return;
  if (++periods_ == 0) {
    first_update_ = seconds;
  } else {
    joules_ += step > 0 ? step : step + range_;
  }
  last_update_ = seconds;
}

std::optional<double> MeanPower::watts() const {
  const double seconds = last_update_ - first_update_;
  if (periods_ < least_periods || seconds < least_seconds || !std::isfinite(joules_)) return std::nullopt;
  return joules_ / seconds;
}

Counters watts_during(std::vector<EnergyCounter>& counters, const std::function<void()>& work) {
  std::atomic<bool> working = true;
  std::atomic<bool> enough = false;
  auto watched = std::async(std::launch::async, [&] { return watch(counters, working, enough); });
  try {
    while (!enough) work();
  } catch (...) {
    working = false;
    throw;
  }
  working = false;
  const std::vector<MeanPower> means = watched.get();

  Counters sums;
  for (std::size_t i = 0; i < counters.size(); ++i) sums[counters[i].part] += means[i].watts().value_or(NAN);
  const auto is_still = [&](const EnergyCounter& counter) { return std::isnan(sums[counter.part]); };
  counters.erase(std::remove_if(counters.begin(), counters.end(), is_still), counters.end());
  Counters watts;
  for (const EnergyCounter& counter : counters) watts[counter.part] = sums[counter.part];
  return watts;
}

}  // namespace sparsemark::detail
