#pragma once

#include <string>

#include "kernels/launch/for_each.hpp"
#include "kernels/portability/lane_group.hpp"

namespace sparsemark::detail {

/// Replaces each of `Count` values by its sum over the team. Kokkos's own team reduction takes one value at a time,
/// with several barriers each.
template <class Space, int Count, class T>
KOKKOS_FORCEINLINE_FUNCTION void sum_over_team(const Team<Space>& team, T* values) {
  constexpr int lanes = Shape<Space>::max_lanes;
  if constexpr (Shape<Space>::team_size > 1) {
    T* const parts = team_scratch<Space, T, Count>();
    for (int s = 0; s < Count; ++s) {
      const T part = sum_over_lanes(values[s], lanes);
      if (team.team_rank() % lanes == 0) parts[team.team_rank() / lanes * Count + s] = part;
    }
    team.team_barrier();
    for (int s = 0; s < Count; ++s) {
      values[s] = sum_over_lanes(parts[team.team_rank() % lane_groups<Space> * Count + s], lane_groups<Space>);
    }
    team.team_barrier();
  }
}

/// Adds up the `Count` parts stored for each of so many shares. They must not come from this team's cache.
template <class Space, int Count, class T>
KOKKOS_FORCEINLINE_FUNCTION void sum_published(const Team<Space>& team, const T* parts, int shares, T* sums) {
  const volatile T* const published = parts;
  for (int s = 0; s < Count; ++s) sums[s] = 0;
  for (int t = team.team_rank(); t < shares; t += Shape<Space>::team_size) {
    for (int s = 0; s < Count; ++s) sums[s] += published[t * Count + s];
  }
  sum_over_team<Space, Count>(team, sums);
}

/// Leaves in `sums` what one thread's items in a chunk add up to.
template <class Space, class Part, int Count, class T, class Term>
KOKKOS_FORCEINLINE_FUNCTION void sum_items(const Split& split, int share, int thread, int chunk, const Term& term,
                                           T* sums) {
  Part parts[Count];
  SPARSEMARK_UNROLL
  for (int s = 0; s < Count; ++s) parts[s] = Part::broadcast(0);
  split.visit<Space>(share, thread, term, chunk, &parts[0]);
  SPARSEMARK_UNROLL
  for (int s = 0; s < Count; ++s) sums[s] = parts[s].sum();
}

/// For a CPU. Each chunk has its own place, so the result does not depend on who took it. The places are `pitch` apart.
template <class Space, class T, class Part, int Count, class Term>
struct SumChunks {
  Split split;
  T* chunk_sums;
  std::int64_t pitch;
  Term term;

  SPARSEMARK_KERNEL void operator()(int thread) const {
    split.take<Space>(thread, [&](int share, int chunk) {
      const Term own = term;  // As in ForEach.
      sum_items<Space, Part, Count>(split, share, 0, chunk, own, chunk_sums + (share * split.chunks + chunk) * pitch);
    });
  }
};

/// For a GPU. Each team stores its part, and the last to finish adds the parts in a fixed order.
template <class Space, class T, class Part, int Count, class Term, class Finish>
struct SumKernel {
  Split split;
  T* team_sums;
  int* teams_done;
  Term term;
  Finish finish;

  SPARSEMARK_KERNEL void operator()(const Team<Space>& team) const {
    const Term own = term;  // As in ForEach.
    // It starts from the end, which the launch before left in the cache, and so leaves the start there for the next.
    const int share = split.teams - 1 - team.league_rank();
    T sums[Count];
    sum_items<Space, Part, Count>(split, share, team.team_rank(), 0, own, &sums[0]);
    sum_over_team<Space, Count>(team, sums);
    if (team.team_rank() == 0) {
      for (int s = 0; s < Count; ++s) team_sums[share * Count + s] = sums[s];
    }
    if (!is_last(team)) return;
    sum_published<Space, Count>(team, team_sums, split.teams, sums);
    if (team.team_rank() == 0) {
      *teams_done = 0;
      finish(sums);
    }
  }

  /// Publishes this team's sums, and tells all its threads whether it was the last to do so.
  KOKKOS_FORCEINLINE_FUNCTION bool is_last(const Team<Space>& team) const {
    int last = 0;
    if (team.team_rank() == 0) {
      Kokkos::memory_fence();
      last = Kokkos::atomic_fetch_add(teams_done, 1) == split.teams - 1;
      Kokkos::memory_fence();
    }
    team.team_broadcast(last, 0);
    return last != 0;
  }
};

/// Sums in one launch, with a repeatable result that is left on the device. Kokkos's own range reduction launches too
/// few blocks before version 4.6 and reaches half the bandwidth. Serves one launch at a time.
template <class Space, class T>
class Reduction {
 public:
  static constexpr int max_count = 3;
  static constexpr int max_teams = Shape<Space>::max_summing_teams;

  explicit Reduction(const Space& space)
      : team_sums_(allocate<Space, T>("team_sums", max_teams * max_count)),
        teams_done_(allocate<Space, int>("teams_done", 1)) {
    Kokkos::deep_copy(space, teams_done_, 0);
  }

  /// `term(i, parts)` adds item i to `Count` Packs; then one thread calls `finish(sums)`, also if there are no items.
  /// The split has at most `max_teams` chunks in all.
  template <class Part, int Count, class Term, class Finish>
  void sum(const Space& space, std::string_view label, const Split& split, const Term& term,
           const Finish& finish) const {
    static_assert(Count <= max_count);
    if constexpr (Shape<Space>::gpu) {
      launch_teams(
          std::string(label), Teams<Space>(space, split.teams, Shape<Space>::team_size),
          SumKernel<Space, T, Part, Count, Term, Finish>{split, team_sums_.data(), teams_done_.data(), term, finish});
    } else {
      const WorkQueue queue(split);
      const int places = split.teams * split.chunks;
      // Threads that end together would queue for a cache line that they shared.
      constexpr int apart = 128 / sizeof(T);
      const int pitch = split.chunks == 1 && places * apart <= max_teams * max_count ? apart : Count;
      launch_threads(space, label, split.teams,
                     SumChunks<Space, T, Part, Count, Term>{queue.split(), team_sums_.data(), pitch, term});
      T sums[Count] = {};
      for (int i = 0; i < places * Count; ++i) sums[i % Count] += team_sums_(i / Count * pitch + i % Count);
      finish(&sums[0]);
    }
  }

 private:
  Array<Space, T> team_sums_;
  Array<Space, int> teams_done_;
};

/// A thread's part of a sum whose terms are single values.
struct ScalarPart {
  double value;

  KOKKOS_FUNCTION static ScalarPart broadcast(double start) { return {start}; }
  KOKKOS_FUNCTION double sum() const { return value; }
};

/// A `finish` that only keeps the sums.
template <class T, int Count = 1>
struct StoreSums {
  T* results;

  KOKKOS_FUNCTION void operator()(const T* sums) const {
    for (int s = 0; s < Count; ++s) results[s] = sums[s];
  }
};

}  // namespace sparsemark::detail
