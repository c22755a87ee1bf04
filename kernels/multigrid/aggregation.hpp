#pragma once
// Which unknowns of a level share one unknown of the next. The outcome does not depend on the number of threads.

#include "kernels/multigrid/level.hpp"

namespace sparsemark::detail {

/// The entries on which each row depends strongly. They begin where its entries in the matrix do.
struct StrongLinks {
  struct alignas(8) Row {
    std::int32_t end;
    float inverse_l1;  ///< of the sum of its pulls and its diagonal, to which the weak entries are moved
  };

  const std::int32_t* begin;
  Row* rows;
  std::int32_t* columns;
  float* pulls;  ///< the entries of the unscaled matrix, negated, and each row's times a factor of its own
};

/// The measure is Ruge and Stüben's. A row that its diagonal dominates needs no coarse level, and depends on none.
template <class Space>
struct FindStrongLinks {
  CsrArrays<CsrMatrix<Space, float>> a;
  const Unknown* unknowns;
  StrongLinks links;

  KOKKOS_FUNCTION void operator()(const RowPart<Space>& part) const {
    const LaneRun<Space>& lanes = part.lanes;
    const std::int32_t component = unknowns[part.row].component;
    float strongest = 0;
    float net = 0;
    float diagonal = 0;
    for (auto j = part.begin + lanes.own; j < part.end; j += lanes.count()) {
      const Unknown other = unknowns[a.columns[j]];
      const float pull = -a.values[j] * other.smooth * static_cast<float>(other.component == component);
      links.pulls[j] = pull;
      strongest = greater(strongest, pull);
      net += pull;
      diagonal = greater(diagonal, -pull);
    }
    const float least = lanes.greatest(strongest) / 4;
    float pulls = 0;
    std::int64_t kept = part.begin;
    for (auto j = part.begin + lanes.own; j - lanes.own < part.end; j += lanes.count()) {
      const float pull = j < part.end ? links.pulls[j] : 0;
      const std::int64_t place = lanes.take_place(pull > least, kept);
      lanes.barrier();
      pulls += pull * static_cast<float>(pull > least);
      if (Shape<Space>::gpu && !(pull > least)) continue;  // A CPU would mispredict this.
      links.columns[place] = a.columns[j];
      links.pulls[place] = pull;
    }
    pulls = lanes.sum(pulls);
    net = lanes.sum(net);
    const bool dominant = !(pulls > 0.1F * lanes.greatest(diagonal));
    if (lanes.own > 0) return;
    links.rows[part.row] = {static_cast<std::int32_t>(dominant ? part.begin : kept),
                            dominant ? 0 : 1 / (pulls + magnitude(pulls - net))};
  }
};

template <class Space>
struct StrengthGraph {
  StrengthGraph(const Space& space, const ScaledLevel<Space>& level)
      : rows(allocate<Space, StrongLinks::Row>("amg_links", level.a.rows)),
        columns(allocate<Space, std::int32_t>("amg_links", level.a.values.size())),
        pulls(allocate<Space, float>("amg_pulls", level.a.values.size())),
        links{level.a.offsets.data(), rows.data(), columns.data(), pulls.data()} {
    for_each_row(space, "sparsemark::amg::strength", level.a.views(),
                 FindStrongLinks<Space>{level.a.arrays(), level.unknowns.data(), links});
  }

  Array<Space, StrongLinks::Row> rows;
  Array<Space, std::int32_t> columns;
  Array<Space, float> pulls;
  StrongLinks links;
};

template <class Space>
struct Aggregates {
  Array<Space, std::int32_t> of_row;  ///< −1 for a row that is in none
  Array<Space, std::int64_t> roots;   ///< one row of each
};

/// A maximal set of rows, no two within two links of each other (Bell, Dalton and Olson, 2012). In each round, a row
/// joins if it has the highest priority within that reach, and leaves if another has joined there.
template <class Space>
static Array<Space, std::int64_t> independent_rows(const Space& space, std::int64_t rows, const StrongLinks& links) {
  constexpr std::uint32_t out = 0;
  constexpr std::uint32_t in = UINT32_MAX;
  const auto state = allocate<Space, std::uint32_t>("amg_state", rows);
  const auto nearby = allocate<Space, std::uint32_t>("amg_nearby", rows);
  const auto undecided = allocate<Space, int>("amg_undecided", 1);
  for_each(
      space, "sparsemark::amg::independent", rows, KOKKOS_LAMBDA(std::int64_t row) {
        const bool linked = links.rows[row].end > links.begin[row];
        // Each step is one to one on 31 bits, so no two priorities are equal.
        std::uint32_t bits = static_cast<std::uint32_t>(row) * 0x9E3779B1U & INT32_MAX;
        bits = (bits ^ bits >> 15) * 0x85EBCA6BU & INT32_MAX;
        state(row) = linked ? (bits ^ bits >> 13) + 1 : out;
        nearby(row) = state(row);
      });
  do {
    Kokkos::deep_copy(space, undecided, 0);
    for_each(
        space, "sparsemark::amg::independent", rows, KOKKOS_LAMBDA(std::int64_t row) {
          if (nearby(row) == out || nearby(row) == in) return;
          std::uint32_t highest = state(row);
          for (auto j = links.begin[row]; j < links.rows[row].end; ++j)
            highest = greater(highest, state(links.columns[j]));
          nearby(row) = highest;
        });
    for_each(
        space, "sparsemark::amg::independent", rows, KOKKOS_LAMBDA(std::int64_t row) {
          const std::uint32_t own = state(row);
          if (own == out || own == in) return;
          std::uint32_t highest = nearby(row);
          for (auto j = links.begin[row]; j < links.rows[row].end; ++j)
            highest = greater(highest, nearby(links.columns[j]));
          state(row) = highest == own ? in : highest == in ? out : own;
          if (highest != own && highest != in && undecided(0) == 0) undecided(0) = 1;
        });
  } while (read_element(space, undecided, 0) != 0);
  return places_where(
      space, "amg::roots", rows, KOKKOS_LAMBDA(std::int64_t row) { return state(row) == in; });
}

/// Each independent row is the root of an aggregate. Twice over, the other rows join that of their strongest link.
template <class Space>
static Aggregates<Space> aggregate(const Space& space, std::int64_t rows, const StrongLinks& links) {
  const auto roots = independent_rows(space, rows, links);
  auto before = allocate<Space, std::int32_t>("amg_aggregates", rows);
  auto after = allocate<Space, std::int32_t>("amg_aggregates", rows);
  Kokkos::deep_copy(space, before, -1);
  for_each(
      space, "sparsemark::amg::join", roots.size(),
      KOKKOS_LAMBDA(std::int64_t k) { before(roots(k)) = static_cast<std::int32_t>(k); });
  for (int round = 0; round < 2; ++round) {
    for_each(
        space, "sparsemark::amg::join", rows, KOKKOS_LAMBDA(std::int64_t row) {
          std::int32_t chosen = before(row);
          float strongest = 0;
          for (auto j = links.begin[row], end = chosen < 0 ? links.rows[row].end : 0; j < end; ++j) {
            const std::int32_t other = before(links.columns[j]);
            const bool better = (other >= 0) & (links.pulls[j] > strongest);
            strongest = better ? links.pulls[j] : strongest;
            chosen = better ? other : chosen;
          }
          after(row) = chosen;
        });
    std::swap(before, after);
  }
  space.fence();
  return {before, roots};
}

}  // namespace sparsemark::detail
