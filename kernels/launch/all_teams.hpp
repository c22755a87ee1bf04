#pragma once

#include "kernels/launch/sum.hpp"

namespace sparsemark::detail {

/// The most teams that should wait for one another: a quarter of a GPU's threads, so that they are seldom kept out.
/// CPU threads that spin would hold up one another whenever they share a core, so there is one.
template <class Space>
int most_waiting_teams(const Space& space) {
  return Shape<Space>::gpu ? std::max(space.concurrency() / (4 * Shape<Space>::team_size), 1) : 1;
}

/// Barriers and sums across the teams of one launch. Every thread must make each call, on a copy of its own.
///
/// A team that waits for one that has not started may be what keeps it from starting. So the launch begins with a roll
/// call, the occupancy discovery of Sorensen et al. (OOPSLA 2016): the teams that answer in time are resident, and
/// they do the shares of all. Sums are kept by share, so their bits do not depend on who answered.
template <class Space, class T>
class AllTeams {
 public:
  static constexpr int counter_count = 3;

  /// The counters are 0 at the launch. A share is one team's worth of threads, and the launch may have fewer teams.
  KOKKOS_FORCEINLINE_FUNCTION AllTeams(unsigned* counters, int shares) : counters_(counters), shares_(shares) {}

  /// The first call. A team that is told false came too late, and must return.
  KOKKOS_FORCEINLINE_FUNCTION bool join(const Team<Space>& team) {
    if (team.league_size() == 1) return true;
    if (team.team_rank() == 0) answer_roll_call(team.league_size());
    team.team_broadcast(own_, 0);
    team.team_broadcast(present_, 0);
    return present_ > 0;
  }

  /// True for one thread of the launch.
  KOKKOS_FORCEINLINE_FUNCTION bool leads(const Team<Space>& team) const { return own_ == 0 && team.team_rank() == 0; }

  /// Calls `work(thread)` for each thread of each share. What any wrote, all can read afterwards.
  template <class Work>
  KOKKOS_FORCEINLINE_FUNCTION void run(const Team<Space>& team, const Work& work) {
    for (int share = own_; share < shares_; share += present_) work(thread_in(team, share));
    barrier(team);
  }

  /// The same for `work(thread, terms)`, which sets `Count` terms. Every thread gets the same bits of their sums.
  /// `parts` has `Count` places for each share, and may not be used in the next call.
  template <int Count, class Work>
  KOKKOS_FORCEINLINE_FUNCTION void sum(const Team<Space>& team, T* parts, T* sums, const Work& work) {
    for (int share = own_; share < shares_; share += present_) {
      work(thread_in(team, share), sums);
      sum_over_team<Space, Count>(team, sums);
      for (int s = 0; s < Count && team.team_rank() == 0; ++s) parts[share * Count + s] = sums[s];
    }
    barrier(team);
    sum_published<Space, Count>(team, parts, shares_, sums);
  }

 private:
  enum Counter { arrivals, answers, attendance };

  KOKKOS_FORCEINLINE_FUNCTION static std::int64_t thread_in(const Team<Space>& team, int share) {
    return std::int64_t{share} * Shape<Space>::team_size + team.team_rank();
  }

  KOKKOS_FORCEINLINE_FUNCTION unsigned read(Counter counter) const {
    return static_cast<const volatile unsigned*>(counters_)[counter];
  }

  /// The first team to answer waits some tens of microseconds for the rest, and then closes the roll.
  KOKKOS_FORCEINLINE_FUNCTION void answer_roll_call(unsigned teams) {
    constexpr unsigned closed = 1U << 31;
    constexpr int most_looks = 128;
    const unsigned place = Kokkos::atomic_fetch_add(counters_ + answers, 1U);
    present_ = 0;
    if (place >= closed) return;
    own_ = static_cast<int>(place);
    if (place == 0) {
      for (int look = 0; look < most_looks && read(answers) < teams;) ++look;
      Kokkos::atomic_add(counters_ + attendance, Kokkos::atomic_fetch_add(counters_ + answers, unsigned{closed}));
    }
    while (present_ == 0) present_ = static_cast<int>(read(attendance));
  }

  KOKKOS_FORCEINLINE_FUNCTION void barrier(const Team<Space>& team) {
    expected_ += present_;
    team.team_barrier();
    if (team.team_rank() == 0) {
      Kokkos::memory_fence();
      Kokkos::atomic_add(counters_ + arrivals, 1U);
      while (read(arrivals) < expected_) {
      }
      Kokkos::memory_fence();
    }
    team.team_barrier();
  }

  unsigned* counters_;
  int shares_;
  unsigned expected_ = 0;
  int own_ = 0;
  int present_ = 1;
};

}  // namespace sparsemark::detail
