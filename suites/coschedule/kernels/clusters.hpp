#pragma once

#include <cfloat>

#include "kernels/portability/atomics.hpp"
#include "suites/coschedule/kernels/sized.hpp"

namespace sparsemark::detail::coschedule {

/// For each point; there are more of those than of sums.
struct EmptyClusters {
  Clustering of;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    of.cluster_of[i] = -1;
    if (i < of.clusters * (dimensions + 1)) of.sums[i] = 0;
  }
};

struct MoveCentre {
  Clustering of;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t cluster) const {
    const std::uint64_t* const sums = of.sums + cluster * (dimensions + 1);
    const auto count = static_cast<double>(sums[dimensions]);
    Centre centre{};
    for (int d = 0; d < dimensions; ++d) {
      centre.at[d] =
          count > 0 ? static_cast<double>(sums[d]) * 0x1p-16 / count : of.coordinates[d * of.points + cluster];
      centre.half_square += centre.at[d] * centre.at[d] / 2;
    }
    of.centres[cluster] = centre;
  }
};

/// The nearest centre has the least |c|²/2 − x·c: 2 flops an axis. A thread takes two points, which share the loads of
/// each centre. Only a point that changes its cluster touches the sums.
struct AssignPoints {
  static constexpr int points = 2;

  Clustering of;

  /// In team scratch, from which another job's stream of data cannot evict them.
  KOKKOS_FORCEINLINE_FUNCTION static Centre* centres() {
    return team_scratch<Space, Centre, most_clusters / lane_groups<Space>>();
  }

  KOKKOS_FORCEINLINE_FUNCTION void stage(const Team<Space>& team) const {
    for (int c = team.team_rank(); c < of.clusters; c += team_size) centres()[c] = of.centres[c];
    team.team_barrier();
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item) const {
    const int stride = of.points / points;
    double x[points][dimensions];
    double least[points];
    int nearest[points];
    SPARSEMARK_UNROLL
    for (int p = 0; p < points; ++p) {
      SPARSEMARK_UNROLL
      for (int d = 0; d < dimensions; ++d) x[p][d] = of.coordinates[d * of.points + p * stride + item];
      least[p] = DBL_MAX;
      nearest[p] = 0;
    }
    SPARSEMARK_ROLLED  // Unrolled, it spills.
        for (int cluster = 0; cluster < of.clusters; ++cluster) {
      const Centre centre = centres()[cluster];
      SPARSEMARK_UNROLL
      for (int p = 0; p < points; ++p) {
        double score = centre.half_square;
        SPARSEMARK_UNROLL
        for (int d = 0; d < dimensions; ++d) score -= x[p][d] * centre.at[d];
        nearest[p] = score < least[p] ? cluster : nearest[p];
        least[p] = lesser(least[p], score);
      }
    }
    SPARSEMARK_UNROLL
    for (int p = 0; p < points; ++p) move(p * stride + item, nearest[p]);
  }

  KOKKOS_FORCEINLINE_FUNCTION void move(std::int64_t point, int to) const {
    const int from = of.cluster_of[point];
    if (from == to) return;
    of.cluster_of[point] = to;
    SPARSEMARK_ROLLED
    for (int d = 0; d <= dimensions; ++d) {
      const auto part = static_cast<std::uint64_t>(d < dimensions ? of.coordinates[d * of.points + point] * 0x1p16 : 1);
      fetch_add(of.sums + to * (dimensions + 1) + d, part);
      if (from >= 0) fetch_add(of.sums + from * (dimensions + 1) + d, 0 - part);
    }
  }
};

}  // namespace sparsemark::detail::coschedule
