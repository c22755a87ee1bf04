#pragma once

#include <cmath>

#include "kernels/cg/passes.hpp"
#include "kernels/launch/all_teams.hpp"
#include "kernels/spmv/csr_vector.hpp"

namespace sparsemark::detail {

/// The three passes, over and over, with barriers in place of launches. Each thread keeps its own copy of the state.
template <class Matrix>
struct ManyIterations {
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;
  using At = Elements<Space, Scalar>;
  using Values = typename At::Values;

  MultiplyByLanes<Matrix> multiply;
  CgVectors<Space, Scalar> shared;
  unsigned* counters;
  Scalar* parts;  ///< three for each share
  int shares;
  std::int64_t count;

  SPARSEMARK_KERNEL void operator()(const Team<Space>& team) const {
    const std::int64_t threads = std::int64_t{shares} * Shape<Space>::team_size;
    CgState<Scalar> state = *shared.state;
    if (!state.running()) return;
    AllTeams<Space, Scalar> all(counters, shares);
    if (!all.join(team)) return;
    CgVectors<Space, Scalar> v = shared;
    v.state = &state;
    const AtElements<Space, Scalar, UpdateResidual<Space, Scalar>> residual{v.length, {v}};
    const AtElements<Space, Scalar, UpdateDirection<Space, Scalar>> direction{v.length, {v}};

    for (std::int64_t left = count; left > 0 && state.running(); --left) {
      Scalar sums[2];
      all.template sum<1>(team, parts, sums, [&](std::int64_t thread, Scalar* pap) {
        *pap = 0;
        for (auto i = thread; i < multiply.items(); i += threads) multiply(i, pap);
      });
      state.take(typename CgState<Scalar>::Curvature(), &sums[0]);

      all.template sum<2>(team, parts + shares, sums, [&](std::int64_t thread, Scalar* own) {
        Values terms[2] = {Values::broadcast(0), Values::broadcast(0)};
        for (auto i = thread; i < At::items(v.length); i += threads) residual(i, &terms[0]);
        own[0] = terms[0].sum();
        own[1] = terms[1].sum();
      });
      state.take(typename CgState<Scalar>::Residual(), &sums[0]);

      all.run(team, [&](std::int64_t thread) {
        for (auto i = thread; i < At::items(v.length); i += threads) direction(i);
      });
    }
    if (all.leads(team)) *shared.state = state;
  }
};

/// CG for a system so small that launches would take most of its time.
template <class Matrix>
class OneLaunch {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  /// A few milliseconds' worth, well within the patience of a GPU that also drives a display.
  static constexpr std::int64_t most_iterations = 1024;

  /// Rows get a lane for every few entries, while one round of the threads still covers them all.
  OneLaunch(const Space& space, const Matrix& a) {
    const std::int64_t threads = std::int64_t{most_waiting_teams(space)} * Shape<Space>::team_size;
    while (1 << lane_bits_ < Shape<Space>::max_lanes &&
           a.rows << (lane_bits_ + 1) <= lesser(threads, a.entries() / 2)) {
      ++lane_bits_;
    }
    const std::int64_t used = std::clamp<std::int64_t>(a.rows << lane_bits_, 1, threads);
    teams_ = static_cast<int>(divide_up(used, Shape<Space>::team_size));
    parts_ = allocate<Space, Scalar>("cg_parts", 3 * teams_);
  }

  /// Those of a launch that takes this part of its usual width.
  int teams(double width) const { return std::max(1, static_cast<int>(std::ceil(width * teams_))); }

  /// Queues at least one iteration. The bits are the same at any width.
  void iterate(const Space& space, const Matrix& a, const CgVectors<Space, Scalar>& v, std::int64_t count,
               double width = 1) const {
    const MultiplyByLanes<Matrix> multiply{CsrArrays<Matrix>(a), a.rows, lane_bits_, {1, v.p, 0, v.ap}};
    Kokkos::deep_copy(space, counters_, 0);
    launch_teams("sparsemark::cg::one_launch", Teams<Space>(space, teams(width), Shape<Space>::team_size),
                 ManyIterations<Matrix>{multiply, v, counters_.data(), parts_.data(), teams_, count});
  }

 private:
  int lane_bits_ = 0;
  int teams_;
  Array<Space, Scalar> parts_;
  Array<Space, unsigned> counters_ = allocate<Space, unsigned>("cg_counters", AllTeams<Space, Scalar>::counter_count);
};

}  // namespace sparsemark::detail
