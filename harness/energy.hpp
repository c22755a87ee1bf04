#pragma once
// Power, from the hardware's own counters of energy. Where there is no counter, nothing is estimated.

#include <cmath>
#include <filesystem>
#include <functional>

#include "harness/results/record.hpp"

namespace sparsemark::detail {

struct EnergyCounter {
  std::string part;  ///< gpu, cpu or dram
  std::function<std::optional<double>()> joules;
  double range = INFINITY;  ///< the joules at which it starts again from 0
};

/// The RAPL counters of the processors' packages and their memory, as far as this process may read them.
std::vector<EnergyCounter> rapl_counters(const std::filesystem::path& powercap);

/// Those, and NVML's for the GPU in use.
std::vector<EnergyCounter> energy_counters();

/// The mean power from frequent readings of one counter. NVML's moves only about ten times a second, so the mean is
/// taken from one update to a later one, which leaves no part of a period at either end.
class MeanPower {
 public:
  static constexpr double settling_seconds = 0.2;  ///< earlier updates may count the time before the work began
  static constexpr double least_seconds = 0.25;
  static constexpr int least_periods = 8;

  explicit MeanPower(double range) : range_(range) {}

  /// `seconds` have passed since the work began.
  void add(double seconds, double joules);
  /// Nothing until the readings span enough.
  std::optional<double> watts() const;

 private:
  double range_;
  std::optional<double> last_reading_;
  int periods_ = -1;
  double first_update_ = 0;
  double last_update_ = 0;
  double joules_ = 0;
};

/// Repeats `work` until every counter has given its power, and returns the watts of each part. A part with a counter
/// that stands still, as in some virtual machines, is taken out of `counters`.
Counters watts_during(std::vector<EnergyCounter>& counters, const std::function<void()>& work);

}  // namespace sparsemark::detail
