#pragma once

#include <string>

#include "kernels/launch/for_each.hpp"

namespace sparsemark::detail {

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
