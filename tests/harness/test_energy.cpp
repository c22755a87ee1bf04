#include <gtest/gtest.h>

#include <fstream>
#include <random>

#include "harness/energy.hpp"

namespace sparsemark::detail {
namespace {

namespace fs = std::filesystem;

/// Reads, every 4 ms, a counter that shows at each of its updates what was drawn until then. It idled at 60 W before.
MeanPower watched(double watts, double period, double phase, double seconds, double range = INFINITY) {
  MeanPower mean(range);
  for (int reading = 0; reading < seconds / 0.004; ++reading) {
    const double update = std::floor((0.004 * reading - phase) / period) * period + phase;
    mean.add(0.004 * reading, std::fmod(1000 + update * (update < 0 ? 60 : watts), range));
  }
  return mean;
}

TEST(Energy, TheMeanIsRightWhateverThePeriodThePhaseAndTheWrapping) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> unit(0, 1);
  for (int trial = 0; trial < 300; ++trial) {
    const double watts = 50 + 650 * unit(random);
    const double period = 0.001 + 0.11 * unit(random);
    const double range = trial % 2 == 0 ? INFINITY : 100 + 900 * unit(random);
    const MeanPower mean = watched(watts, period, period * unit(random), 1.3, range);
    EXPECT_NEAR(mean.watts().value_or(0), watts, 0.01 * watts) << "in trial " << trial;
  }
}

TEST(Energy, TooFewPeriodsOrTooShortATimeGiveNoPower) {
  EXPECT_FALSE(watched(300, 0.1, 0.05, 1).watts());
  EXPECT_TRUE(watched(300, 0.1, 0.05, 1.1).watts());
  EXPECT_FALSE(watched(300, 0.001, 0, 0.4).watts());
  EXPECT_FALSE(watched(0, 0.001, 0, 9).watts());
}

TEST(Energy, ACounterThatFallsAndCannotWrapGivesNoPower) {
  MeanPower mean = watched(300, 0.1, 0, 2);
  mean.add(2.1, 0);
  EXPECT_FALSE(mean.watts());
}

TEST(Energy, OnlyPackagesAndTheirMemoryAreCountedAndEachOnce) {
  const fs::path powercap = fs::path(testing::TempDir()) / ("powercap-" + std::to_string(getpid()));
  const auto zone = [&](const char* folder, const char* name, const char* microjoules) {
    fs::create_directories(powercap / folder);
    std::ofstream(powercap / folder / "name") << name << '\n';
    std::ofstream(powercap / folder / "max_energy_range_uj") << "262143328850\n";
    if (microjoules != nullptr) std::ofstream(powercap / folder / "energy_uj") << microjoules << '\n';
  };
  zone("intel-rapl:0", "package-0", "1000000");
  zone("intel-rapl:0:0", "core", "7");
  zone("intel-rapl:0:1", "dram", "500000");
  zone("intel-rapl:1", "package-1", "2000000");
  zone("intel-rapl:1:0", "dram", nullptr);
  zone("intel-rapl:2", "psys", "7");
  zone("intel-rapl-mmio:0", "package-0", "7");
  Counters joules;
  for (const EnergyCounter& counter : rapl_counters(powercap)) {
    joules[counter.part] += counter.joules().value_or(NAN);
    EXPECT_DOUBLE_EQ(counter.range, 262143.32885);
  }
  fs::remove_all(powercap);
  ASSERT_EQ(joules.size(), 2U);
  EXPECT_DOUBLE_EQ(joules["cpu"], 3);
  EXPECT_DOUBLE_EQ(joules["dram"], 0.5);
  EXPECT_TRUE(rapl_counters(powercap).empty());
}

TEST(Energy, APartWithACounterThatStandsStillIsLeftOutFromThenOn) {
  const auto moving = [joules = 0.0]() mutable { return std::optional(++joules); };
  const auto still = [] { return std::optional(5.0); };
  std::vector<EnergyCounter> counters{{"gpu", moving}, {"cpu", moving}, {"cpu", still}};
  const Counters watts = watts_during(counters, [] { usleep(1000); });
  ASSERT_EQ(watts.size(), 1U);
  EXPECT_EQ(watts.front().first, "gpu");
  ASSERT_EQ(counters.size(), 1U);
  EXPECT_THROW(watts_during(counters, [] { throw std::range_error("in the work"); }), std::range_error);
}

}  // namespace
}  // namespace sparsemark::detail
