#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <vector>

#include "harness/case.hpp"
#include "harness/settings.hpp"

namespace sparsemark::detail {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start, Clock::time_point end = Clock::now()) {
  return std::chrono::duration<double>(end - start).count();
}

/// Wall time, with a fence on both sides.
double fenced_seconds(const std::function<void()>& call);

/// Likewise, on every rank from a common start: the slowest rank's time.
double slowest_seconds(const std::function<void()>& call);

/// The time that counts of so many calls of a case. `before_each`, if set, runs outside the timer.
double seconds_of_calls(const Prepared& prepared, std::int64_t calls, const std::function<void()>& before_each = {});

/// Warms each case up, fixes its number of calls, and takes the repetitions with the cases in turn, so that a change in
/// the machine's speed falls on all alike. Returns each case's samples.
std::vector<std::vector<Sample>> time_in_turn(const std::vector<const Prepared*>& cases, const Settings& settings);

}  // namespace sparsemark::detail
