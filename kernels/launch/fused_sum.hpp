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

/// Stands in for a Launcher, and also sums what `body(i, part)` adds to its `Body::Values`; then one thread calls
/// `finish(sums)`. On a GPU each lane group stores its sum for a second launch: teams that wait for one another to sum
/// their parts cost a product a sixth of its speed.
template <class Space, class T, class Finish>
struct SummingLauncher {
  static constexpr int lanes = Shape<Space>::max_lanes;

  const Space& space;
  const Reduction<Space, T>& reduction;
  T* group_sums;  ///< room for `groups(items)`
  Finish finish;

  static std::int64_t groups(std::int64_t items) { return lanes > 1 ? items / lanes : 0; }

  template <class Body>
  void operator()(const std::string& label, const Split& split, const Body& body) const {
    if constexpr (lanes > 1) {
      for_each(space, label + "_dot", split, SumByGroups<Space, T, Body>{group_sums, body});
      sum_elements<1>(space, "sparsemark::sum_groups", reduction, groups(split.items),
                      AddElements<Space, T>{group_sums}, finish);
    } else {
      reduction.template sum<typename Body::Values, 1>(space, label + "_dot", split, body, finish);
    }
  }
};

}  // namespace sparsemark::detail
