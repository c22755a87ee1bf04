#pragma once

#include <string>

#include "kernels/launch/elements.hpp"
#include "kernels/portability/lane_group.hpp"

namespace sparsemark::detail {

template <class Space, class T, class Body>
struct SumByGroups {
  static constexpr int lanes = Shape<Space>::max_lanes;
  static constexpr int resident_teams = resident_teams_of<Space, Body>;

  T* group_sums;
  Body body;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item) const {
    auto part = Body::Values::broadcast(0);
    body(item, &part);
    const T sum = sum_over_lanes(part.sum(), lanes);
    if ((item & (lanes - 1)) == 0) group_sums[static_cast<std::uint64_t>(item) / lanes] = sum;
  }
};

template <class Space, class T>
struct AddElements {
  const T* values;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Elements<Space, T>& at,
                                              typename Elements<Space, T>::Values* sums) const {
    sums[0] += at(values);
  }
};

/// Stands in for a Launcher, and also leaves partial sums of what `body(i, part)` adds to its `Body::Values`. A CPU
/// leaves one. A GPU leaves one for each lane group, for a second launch: teams that wait for one another to sum their
/// parts cost a product a sixth of its speed.
template <class Space, class T>
struct SummingLauncher {
  static constexpr int lanes = Shape<Space>::max_lanes;

  const Space& space;
  const Reduction<Space, T>& reduction;
  T* partial_sums;  ///< room for `count(items)`

  static std::int64_t count(std::int64_t items) { return lanes > 1 ? items / lanes : 1; }

  template <class Body>
  void operator()(const std::string& label, const Split& split, const Body& body) const {
    if constexpr (lanes > 1) {
      for_each(space, label + "_dot", split, SumByGroups<Space, T, Body>{partial_sums, body});
    } else {
      reduction.template sum<typename Body::Values, 1>(space, label + "_dot", split, body, StoreSums<T>{partial_sums});
    }
  }
};

}  // namespace sparsemark::detail
