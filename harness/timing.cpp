#include "harness/timing.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>

#include "harness/device/probes.hpp"
#include "harness/machine.hpp"
#include "harness/ranks.hpp"

namespace sparsemark::detail {
namespace {

/// Times calls of a case with warm or with cold caches.
class Stopwatch {
 public:
  explicit Stopwatch(const Settings& settings) : sample_seconds_(settings.sample_seconds()) {
    if (!settings.cold()) return;
    // Reading leaves clean lines, so the timed call does not pay for writing the flush back.
    const device::Vector other_data(past_cache_bytes() / sizeof(double), 1);
    flush_ = device::make_read(other_data, device::Vector(1));
  }

  double seconds(const Prepared& prepared, std::int64_t calls) const {
    return seconds_of_calls(prepared, calls, flush_);
  }

  /// How many calls fill a sample. It goes by wall time, which takes in the resets and flushes.
  std::int64_t calibrate(const Prepared& prepared) const {
    if (prepared.samples > 0) return 1;
    for (std::int64_t calls = 1;; calls *= 4) {
      const double wall = slowest_seconds([&] { seconds(prepared, calls); });
      if (wall > sample_seconds_ / 8) return std::max<std::int64_t>(1, std::llround(calls * sample_seconds_ / wall));
    }
  }

  /// Brings a case's data back into the caches after the other cases have had their turn.
  void rewarm(const Prepared& prepared) const {
    const bool cacheable = prepared.work.working_set_bytes < past_cache_bytes();
    const bool gains = !flush_ && !prepared.reset && prepared.samples == 0 && cacheable;
    if (ranks::max(gains ? 1 : 0) > 0) prepared.run();
  }

 private:
  double sample_seconds_;
  std::function<void()> flush_;
};

class Collector : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& batch) override { runs.insert(runs.end(), batch.begin(), batch.end()); }

  std::vector<Run> runs;
};

}  // namespace

double fenced_seconds(const std::function<void()>& call) {
  device::fence();
  const auto start = Clock::now();
  call();
  device::fence();
  return seconds_since(start);
}

double slowest_seconds(const std::function<void()>& call) {
  if (ranks::count() > 1) device::fence();
  ranks::barrier();
  return ranks::max(fenced_seconds(call));
}

double seconds_of_calls(const Prepared& prepared, std::int64_t calls, const std::function<void()>& before_each) {
  if (!before_each && !prepared.reset && !prepared.own_seconds) {
    return slowest_seconds([&] {
      for (std::int64_t call = 0; call < calls; ++call) prepared.run();
    });
  }
  double total = 0;
  for (std::int64_t call = 0; call < calls; ++call) {
    if (prepared.reset) prepared.reset();
    if (before_each) before_each();
    const double wall = slowest_seconds(prepared.run);
    total += prepared.own_seconds ? prepared.own_seconds() : wall;
  }
  return total;
}

std::vector<std::vector<Sample>> time_in_turn(const std::vector<const Prepared*>& cases, const Settings& settings) {
  std::vector<std::vector<Sample>> samples(cases.size());
  if (cases.empty()) return samples;
  const Stopwatch stopwatch(settings);
  std::vector<std::int64_t> calls(cases.size());
  std::transform(cases.begin(), cases.end(), calls.begin(), [&](auto* one) { return stopwatch.calibrate(*one); });

  const auto wanted = [&](const Prepared* one) { return one->samples > 0 ? one->samples : settings.repetitions; };
  int rounds = 0;
  for (const Prepared* one : cases) rounds = std::max(rounds, wanted(one));

  benchmark::ClearRegisteredBenchmarks();
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t turn = 0; turn < cases.size(); ++turn) {
      const std::size_t index = (round + turn) % cases.size();
      // A case with fewer samples spreads them over the rounds.
      if (std::int64_t{round} * wanted(cases[index]) % rounds >= wanted(cases[index])) continue;
      const auto sample = [&stopwatch, &prepared = *cases[index], count = calls[index]](benchmark::State& state) {
        stopwatch.rewarm(prepared);
        device::fence();
        while (state.KeepRunningBatch(count)) state.SetIterationTime(stopwatch.seconds(prepared, count));
      };
      benchmark::RegisterBenchmark(std::to_string(index).c_str(), sample)
          ->Iterations(calls[index])
          ->Repetitions(1)
          ->UseManualTime();
    }
  }
  Collector collector;
  benchmark::RunSpecifiedBenchmarks(&collector, "all");
  benchmark::ClearRegisteredBenchmarks();

  for (const auto& run : collector.runs) {
    const std::size_t index = std::stoul(run.run_name.function_name);
    const std::int64_t operations = static_cast<std::int64_t>(run.iterations) * cases[index]->operations;
    samples[index].push_back(
        {operations, run.real_accumulated_time / operations, run.cpu_accumulated_time / operations});
  }
  return samples;
}

}  // namespace sparsemark::detail
