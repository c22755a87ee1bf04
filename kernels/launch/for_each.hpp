#pragma once
// Every KOKKOS_LAMBDA in kernels/ stands in a `static` function. nvcc keeps a lambda's host-side helpers in variables
// private to each source file, so if two files shared the code that copies one, it would call a null pointer.

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>

#include "kernels/portability/macros.hpp"
#include "kernels/portability/traits.hpp"
#include "kernels/views.hpp"

namespace sparsemark::detail {

template <class Space>
using Range = Kokkos::RangePolicy<Space, Kokkos::IndexType<std::int64_t>>;

template <class Space>
using Teams = Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<Shape<Space>::team_size, Shape<Space>::resident_teams>>;

template <class Space>
using Team = typename Teams<Space>::member_type;

/// Consecutive items shared out among teams: evenly, or at `bounds` (teams + 1 of them) if those are given.
struct Split {
  std::int64_t items = 0;
  int teams = 1;
  std::int64_t per_team = 0;
  const std::int64_t* bounds = nullptr;

  /// Calls `body(i)` for the calling thread's items. Neighbouring threads of a team get neighbouring items.
  template <class Space, class Body>
  KOKKOS_FORCEINLINE_FUNCTION void visit(const Team<Space>& team, const Body& body) const {
    const int t = team.league_rank();
    const bool uneven = !Shape<Space>::balances_itself && bounds != nullptr;
    const std::int64_t begin = uneven ? bounds[t] : t * per_team;
    const std::int64_t end = uneven ? bounds[t + 1] : lesser(begin + per_team, items);
    for (std::int64_t i = begin + team.team_rank(); i < end; i += Shape<Space>::team_size) body(i);
  }
};

/// One item a thread on a GPU, as far as `max_teams` allows; one run of items a thread on a CPU.
template <class Space>
Split even_split(const Space& space, std::int64_t items, std::int64_t max_teams = std::numeric_limits<int>::max()) {
  constexpr int team_size = Shape<Space>::team_size;
  if (!Shape<Space>::balances_itself) max_teams = std::min<std::int64_t>(max_teams, space.concurrency());
  const std::int64_t per_team = team_size * std::max<std::int64_t>(1, divide_up(items, max_teams * team_size));
  const std::int64_t teams = Shape<Space>::balances_itself ? divide_up(items, per_team) : max_teams;
  return {items, static_cast<int>(std::max<std::int64_t>(teams, 1)), per_team};
}

template <class Space, class Body>
struct ForEach {
  Split split;
  Body body;

  SPARSEMARK_KERNEL void operator()(const Team<Space>& team) const {
    const Body own = body;  // No store can alias a local copy, so its captures stay in registers.
    split.visit<Space>(team, own);
  }
};

/// Runs `body(i)` for every item. Launches with one split give each item to the same CPU thread, so the launch that
/// fills an array places its pages for the launches that read it.
template <class Space, class Body>
void for_each(const Space& space, const std::string& label, const Split& split, const Body& body) {
  if (split.items == 0) return;
  Kokkos::parallel_for(label, Teams<Space>(space, split.teams, Shape<Space>::team_size),
                       ForEach<Space, Body>{split, body});
}

/// `result[i]` is the sum of `amount(j)` over j < i, for i from 0 to `count`.
template <class Space, class Amount>
static Array<Space, std::int64_t> running_total(const Space& space, const std::string& label, std::int64_t count,
                                                const Amount& amount) {
  auto totals = allocate<Space, std::int64_t>(label, count + 1);
  Kokkos::parallel_scan(
      "sparsemark::" + label, Range<Space>(space, 0, count + 1),
      KOKKOS_LAMBDA(std::int64_t i, std::int64_t & total, bool is_final) {
        if (is_final) totals(i) = total;
        if (i < count) total += amount(i);
      });
  return totals;
}

/// Where each of `teams` equal shares of the work begins. `work_before(i)` ascends, for i from 0 to `items`.
template <class Space, class Work>
static Array<Space, std::int64_t> equal_shares(const Space& space, int teams, std::int64_t items,
                                               const Work& work_before) {
  auto bounds = allocate<Space, std::int64_t>("shares", teams + 1);
  Kokkos::parallel_for(
      "sparsemark::equal_shares", Range<Space>(space, 0, teams + 1), KOKKOS_LAMBDA(std::int64_t t) {
        const std::int64_t share = work_before(items) * t / teams;
        bounds(t) = t == teams ? items : first_where(0, items, [&](std::int64_t i) { return work_before(i) >= share; });
      });
  return bounds;
}

}  // namespace sparsemark::detail
