#pragma once
// Launches whose teams have a shape that is chosen at run time.

#include <string>

#include "kernels/launch/for_each.hpp"

namespace sparsemark::detail {

template <class Space, class Body>
struct WithLanes {
  std::int64_t items;
  Body body;

  SPARSEMARK_KERNEL void operator()(const Team<Space>& team) const {
    const std::int64_t item = std::int64_t{team.league_rank()} * team.team_size() + team.team_rank();
    if (item < items) body(team, item);
  }
};

/// Runs `body(team, i)` for every item, with `lanes` (a power of two) to share its ThreadVectorRange loops.
template <class Space, class Body>
void for_each_with_lanes(const Space& space, const std::string& label, std::int64_t items, int lanes,
                         const Body& body) {
  if (items == 0) return;
  const int threads = Shape<Space>::team_size / lanes;
  launch_teams(label, Teams<Space>(space, static_cast<int>(divide_up(items, threads)), threads, lanes),
               WithLanes<Space, Body>{items, body});
}

/// Within such a body, joins `measure(i)` for i below `count` by `Kokkos::Min<int>` or `Max<int>`. Every lane gets it.
template <class Reducer, class Member, class Measure>
KOKKOS_INLINE_FUNCTION int join_over_lanes(const Member& team, int count, const Measure& measure) {
  int result = 0;
  const Reducer reducer(result);
  Kokkos::parallel_reduce(
      Kokkos::ThreadVectorRange(team, count),
      [&](int i, int& joined) { reducer.join(joined, static_cast<int>(measure(i))); }, reducer);
  return result;
}

/// Likewise, whether `holds(i)` for all. A thread without lanes stops at the first that does not.
template <class Member, class Holds>
KOKKOS_INLINE_FUNCTION bool all_over_lanes(const Member& team, int count, const Holds& holds) {
  if constexpr (Shape<typename Member::execution_space>::max_lanes > 1) {
    return join_over_lanes<Kokkos::Min<int>>(team, count, holds) != 0;
  } else {
    int i = 0;
    while (i < count && holds(i)) ++i;
    return i == count;
  }
}

template <class Space, class Body>
struct InTeamsOf {
  std::int64_t items;
  int per_team;
  Body body;

  SPARSEMARK_KERNEL void operator()(const typename Kokkos::TeamPolicy<Space>::member_type& team) const {
    const std::int64_t begin = std::int64_t{team.league_rank()} * per_team;
    const std::int64_t end = lesser(begin + per_team, items);
    for (std::int64_t i = begin + team.team_rank(); i < end; i += team.team_size()) body(i);
  }
};

/// Runs `body(i)` with a team size that is chosen at run time. On a CPU one thread takes a whole team's items.
template <class Space, class Body>
void for_each_in_teams_of(const Space& space, const std::string& label, std::int64_t items, int team_size,
                          const Body& body) {
  if (items == 0) return;
  const Kokkos::TeamPolicy<Space> teams(space, static_cast<int>(divide_up(items, team_size)),
                                        Shape<Space>::gpu ? team_size : 1);
  launch_teams(label, teams, InTeamsOf<Space, Body>{items, team_size, body});
}

}  // namespace sparsemark::detail
