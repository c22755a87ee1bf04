#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "kernels/launch/for_each.hpp"

namespace sparsemark::detail {

/// One team takes a run of narrow levels, with a barrier after each in place of a launch.
template <class Space, class Body>
struct NarrowLevels {
  const std::int32_t* order;
  const std::int32_t* starts;
  int first;
  int last;
  Body body;

  SPARSEMARK_KERNEL void operator()(const Team<Space>& team) const {
    for (int level = first; level < last; ++level) {
      for (std::int64_t i = starts[level] + team.team_rank(); i < starts[level + 1]; i += Shape<Space>::team_size)
        body(order[i]);
      team.team_barrier();
    }
  }
};

template <class Body>
struct WideLevel {
  const std::int32_t* order;
  Body body;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const { body(order[i]); }
};

/// Rows in levels, each of which needs only the levels before it (Anderson and Saad, 1989).
template <class Space>
class LevelSchedule {
 public:
  /// `level` is each row's. The rows' own order, or its reverse if `backward`, must also meet their needs. A few CPU
  /// threads gain less from the levels than they lose in the caches, so one of them then takes that order.
  LevelSchedule(const Space& space, std::vector<std::int32_t> level, bool backward) {
    const auto rows = static_cast<std::int32_t>(level.size());
    int levels = rows == 0 ? 0 : *std::max_element(level.begin(), level.end()) + 1;
    serial_ = !Shape<Space>::gpu && (space.concurrency() < 4 || rows < std::int64_t{levels} * wide);
    if (serial_) std::fill(level.begin(), level.end(), 0), levels = 1;
    starts_.resize(levels + 2);
    for (const std::int32_t own : level) ++starts_[own + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    std::vector<std::int32_t> order(rows);
    for (std::int32_t i = 0; i < rows; ++i) {
      const std::int32_t row = backward ? rows - 1 - i : i;
      order[starts_[level[row] + 1]++] = row;
    }
    starts_.pop_back();
    order_ = to_array(space, "level_order", order);
    device_starts_ = to_array(space, "level_starts", starts_);
  }

  /// Queues `body(row)` for every row.
  template <class Body>
  void run(const Space& space, const std::string& label, const Body& body) const {
    const auto width = [&](int level) { return starts_[level + 1] - starts_[level]; };
    for (int first = 0, last = 0; first < levels(); first = last) {
      while (last < levels() && (serial_ || width(last) < wide)) ++last;
      if (last > first) {
        launch_teams(label, Teams<Space>(space, 1, Shape<Space>::team_size),
                     NarrowLevels<Space, Body>{order_.data(), device_starts_.data(), first, last, body});
      } else {
        for_each(space, label, width(last++), WideLevel<Body>{order_.data() + starts_[first], body});
      }
    }
  }

  int levels() const { return static_cast<int>(starts_.size()) - 1; }

 private:
  static constexpr int wide = 1024;

  bool serial_;
  std::vector<std::int32_t> starts_;
  Array<Space, std::int32_t> order_;
  Array<Space, std::int32_t> device_starts_;
};

}  // namespace sparsemark::detail
