#pragma once
// Launches that take only a part of the device, and so leave room on each multiprocessor for another job's teams.

#include "kernels/launch/elements.hpp"
#include "suites/coschedule/kernels/instance.hpp"
#include "suites/coschedule/kernels/kernels.hpp"

namespace sparsemark::detail::coschedule {

inline constexpr int team_size = Shape<Space>::team_size;

/// The teams that fill the launch's share of the instance once.
inline std::int64_t teams_in(const Launch& launch) {
  return std::max<std::int64_t>(1, launch.size * launch.instance.space.concurrency() / team_size);
}

/// `resident` is the number of its teams that a multiprocessor holds, as in Shape.
inline void note_shape(const Launch& launch, const char* label, std::int64_t teams, int resident) {
  if (launch.occupancy == nullptr) return;
  const double room = on_gpu<Space> ? std::min(1.0, 1.0 * resident * team_size / gpu_target.resident_threads) : 1;
  (*launch.occupancy)[label] = std::min(room, static_cast<double>(teams) * team_size / Space().concurrency());
}

/// A body may have a `stage(team)`, which each team runs before its items.
template <class Body, class = void>
inline constexpr bool stages = false;
template <class Body>
inline constexpr bool stages<Body, std::void_t<decltype(&Body::stage)>> = true;

template <class Body>
struct Strided {
  Split split;
  Body body;

  SPARSEMARK_KERNEL void operator()(const Team<Space>& team) const {
    const Body own = body;  // As in ForEach.
    if constexpr (stages<Body>) own.stage(team);
    if constexpr (on_gpu<Space>) {
      // The teams move through the items side by side, so that neighbours' reads still meet in the cache.
      const auto items = static_cast<unsigned>(split.items);
      const unsigned stride = split.teams * team_size;
      for (unsigned item = team.league_rank() * team_size + team.team_rank(); item < items; item += stride) own(item);
    } else {
      split.visit<Space>(team.league_rank(), team.team_rank(), own);
    }
  }
};

/// Runs `body(i)` for fewer than 2³¹ items.
template <class Body>
void for_each_sized(const Launch& launch, const char* label, std::int64_t items, const Body& body) {
  constexpr int resident = resident_teams_of<Space, Body>;
  const Space& space = launch.instance.space;
  Split split = even_split(space, items, on_gpu<Space> ? items : teams_in(launch));
  if (launch.size < 1) split.teams = static_cast<int>(std::min<std::int64_t>(split.teams, teams_in(launch)));
  note_shape(launch, label, split.teams, resident);
  launch_teams(label, Teams<Space, resident>(space, split.teams, team_size), Strided<Body>{split, body});
}

using At = Elements<Space, double>;

}  // namespace sparsemark::detail::coschedule
