#pragma once

#include "kernels/launch/sum.hpp"
#include "kernels/spmv/product.hpp"

namespace sparsemark::detail {

/// The tiles up to and including one that all carry into the same row.
struct alignas(8) CarryRun {
  std::int32_t row;
  std::int32_t tiles;  ///< 0 if the next tile carries into this row too
};

/// A thread adds up a run of at most this many carries, and a team a longer one.
inline constexpr int longest_short_run = 16;

template <class Space, class Scalar>
struct JoinCarries {
  const CarryRun* runs;
  const Scalar* sums;
  const std::int64_t* long_runs;
  int long_run_count;
  Split short_runs;
  Product<Scalar> product;

  SPARSEMARK_KERNEL void operator()(const Team<Space>& team) const {
    if (team.league_rank() < long_run_count) {
      const std::int64_t last = long_runs[team.league_rank()];
      Scalar sum = sum_back(last, team.team_rank(), runs[last].tiles, Shape<Space>::team_size);
      sum_over_team<Space, 1>(team, &sum);
      if (team.team_rank() == 0) product.y[runs[last].row] += product.alpha * sum;
      return;
    }
    short_runs.visit<Space>(team.league_rank() - long_run_count, team.team_rank(), [&](std::int64_t last) {
      const CarryRun run = runs[last];
      const Scalar own = sums[last];
      if (run.tiles == 0 || run.tiles > longest_short_run) return;
      product.y[run.row] += product.alpha * (own + sum_back(last, 1, run.tiles, 1));
    });
  }

  KOKKOS_FORCEINLINE_FUNCTION Scalar sum_back(std::int64_t last, int from, int to, int stride) const {
    Scalar sum = 0;
    for (int back = from; back < to; back += stride) sum += sums[last - back];
    return sum;
  }
};

/// For kernels that cut the entries into tiles. A tile writes the rows that end in it, and leaves the sum of the row
/// that does not as its carry. A second launch adds the carries to y in a fixed order; atomics would make it vary.
template <class Space, class Scalar>
struct Carries {
  Array<Space, Scalar> sums;  ///< one a tile; the last tile's is not used
  Array<Space, CarryRun> runs;
  Array<Space, std::int64_t> long_runs;  ///< the last tile of each

  void join(const Space& space, const Product<Scalar>& product) const {
    if (runs.size() == 0) return;
    const Split split = even_split(space, runs.size());
    const int long_run_count = static_cast<int>(long_runs.size());
    launch_teams(
        "sparsemark::join_carries", Teams<Space>(space, long_run_count + split.teams, Shape<Space>::team_size),
        JoinCarries<Space, Scalar>{runs.data(), sums.data(), long_runs.data(), long_run_count, split, product});
  }

  std::int64_t moved_bytes() const { return 2 * bytes_of(sums) + bytes_of(runs); }
};

/// `first_row(t)` is the row in which tile t begins, for t < `tiles`.
template <class Scalar, class Space, class FirstRow>
static Carries<Space, Scalar> plan_carries(const Space& space, std::int64_t tiles, const FirstRow& first_row) {
  const std::int64_t count = tiles > 0 ? tiles - 1 : 0;
  const auto runs = allocate<Space, CarryRun>("carry_runs", count);
  for_each(
      space, "sparsemark::carry_runs", even_split(space, count), KOKKOS_LAMBDA(std::int64_t t) {
        const std::int64_t row = first_row(t + 1);
        const bool last = t + 1 == count || first_row(t + 2) != row;
        const bool alone = t == 0 || first_row(t) != row;
        const std::int64_t first = !last   ? t + 1
                                   : alone ? t
                                           : first_where(0, t, [&](std::int64_t u) { return first_row(u + 1) == row; });
        runs(t) = {static_cast<std::int32_t>(row), static_cast<std::int32_t>(t + 1 - first)};
      });
  const auto long_runs = places_where(
      space, "long_runs", count, KOKKOS_LAMBDA(std::int64_t t) { return runs(t).tiles > longest_short_run; });
  return {allocate<Space, Scalar>("carries", tiles), runs, long_runs};
}

}  // namespace sparsemark::detail
