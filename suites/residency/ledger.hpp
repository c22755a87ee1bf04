#pragma once

#include <array>

#include "harness/clock.hpp"
#include "harness/device/device.hpp"

namespace sparsemark::detail {

enum class Part { allocation, upload, kernel, to_device, to_host, host_vector };

inline constexpr std::array part_names{"allocation", "upload", "kernel", "to_device", "to_host", "host_vector"};

/// Splits a stretch of time into parts with nothing left over: each lap takes all the time since the last.
class LapTimer {
 public:
  /// One that is not `keeping` does nothing, and so leaves the device's queue alone.
  explicit LapTimer(bool keeping) : keeping_(keeping) {}

  void lap(Part part, double bytes_copied = 0) {
    if (!keeping_) return;
    device::fence();
    const auto now = Clock::now();
    seconds_[static_cast<int>(part)] += seconds_since(last_, now);
    bytes_[static_cast<int>(part)] += bytes_copied;
    last_ = now;
  }

  double seconds(Part part) const { return seconds_[static_cast<int>(part)]; }
  double bytes(Part part) const { return bytes_[static_cast<int>(part)]; }
  double total_seconds() const { return seconds_since(start_, last_); }

 private:
  bool keeping_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_ = start_;
  std::array<double, part_names.size()> seconds_{};
  std::array<double, part_names.size()> bytes_{};
};

}  // namespace sparsemark::detail
