#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/cg/state.hpp"
#include "kernels/cg/workspace.hpp"
#include "kernels/vector/dot.hpp"

namespace sparsemark::detail {

/// CG in three passes, with z = D⁻¹r formed where it is used and never stored. In values a row:
///
///   Ap = A p,  α = r·z / p·Ap          the product's own; the dot adds none if the plan can fuse it, else 2
///   r -= α Ap,  β = r·z / (old r·z)    3, and 1 for Jacobi
///   x += α p,  p = z + β p             5, and 1 for Jacobi
///
/// The host only queues launches, and looks at the state every so many iterations.
template <class Matrix>
class FusedIteration {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;
  using At = Elements<Space, Scalar>;
  using Values = typename At::Values;
  using State = CgState<Scalar>;

  FusedIteration(const Space& space, const CgWorkspace<Matrix>& work)
      : space_(space), work_(work), summer_(space), state_(allocate<Space, State>("cg_state", 1)) {}

  void run_on(const Space& space) { space_ = space; }

  std::int64_t moved_bytes() const {
    const int values =
        8 + (work_.plan.fusing_plan() ? 0 : 2) + (work_.preconditioner == Preconditioner::jacobi ? 2 : 0);
    return work_.plan.moved_bytes() + values * work_.a.rows * sizeof(Scalar);
  }

  CgResult start(const Scalar* b, Scalar* x, double tolerance) {
    x_ = x;
    const Vectors v = vectors();
    work_.multiply(space_, -1, x, 0, v.ap);
    sum_elements<3>(
        space_, "sparsemark::cg::start", summer_, work_.a.rows,
        KOKKOS_LAMBDA(const At& at, Values* sums) {
          const Values rhs = at(b);
          const Values r = rhs + at(v.ap);
          const Values z = v.precondition(at, r);
          at.store(v.r, r);
          at.store(v.p, z);
          sums[0] += rhs * rhs;
          sums[1] += r * r;
          sums[2] += r * z;
        },
        KOKKOS_LAMBDA(const Scalar* sums) { v.state->begin(tolerance, sums[0], sums[1], sums[2]); });
    const State state = read_element(space_, state_, 0);
    if (state.bb == 0) axpby(space_, work_.a.rows, Scalar(1), b, Scalar(0), x);
    return report(state);
  }

  CgResult iterate(std::int64_t count) {
    constexpr std::int64_t fewest = Shape<Space>::iterations_between_looks;
    for (std::int64_t queued = 0;;) {
      // Looks grow rarer as the solve grows longer; at most an eighth more products are queued than were needed.
      const std::int64_t batch = std::min(count - queued, std::clamp(queued / 8, fewest, fewest * fewest));
      for (std::int64_t i = 0; i < batch; ++i) {
        multiply_direction();
        update_residual();
        update_solution_and_direction();
      }
      queued += batch;
      const CgResult result = report(read_element(space_, state_, 0));
      if (queued >= count || result.status != CgStatus::iteration_limit) return result;
    }
  }

  // The rest is public only because nvcc allows kernels nowhere else.

  struct Vectors {
    Scalar* x;
    Scalar* r;
    Scalar* p;
    Scalar* ap;
    const Scalar* inverse_diagonal;
    State* state;

    KOKKOS_FORCEINLINE_FUNCTION Values precondition(const At& at, Values residual) const {
      if (inverse_diagonal != nullptr) residual *= at(inverse_diagonal);
      return residual;
    }
  };

  void multiply_direction() const {
    const Vectors v = vectors();
    const auto finish = KOKKOS_LAMBDA(const Scalar* sums) { v.state->take_pap(sums[0]); };
    if (const auto* plan = work_.plan.fusing_plan())
      return plan->run_with_dot(space_, {1, v.p, 0, v.ap}, summer_, finish);
    work_.multiply(space_, 1, v.p, 0, v.ap);
    dot_then(space_, summer_, work_.a.rows, v.p, v.ap, finish);
  }

  void update_residual() const {
    const Vectors v = vectors();
    sum_elements<2>(
        space_, "sparsemark::cg::residual", summer_, work_.a.rows,
        KOKKOS_LAMBDA(const At& at, Values* sums) {
          const Values r = at(v.r) + at(v.ap) * -v.state->alpha;
          const Values z = v.precondition(at, r);
          if (v.state->stepping) at.store(v.r, r);
          sums[0] += r * r;
          sums[1] += r * z;
        },
        KOKKOS_LAMBDA(const Scalar* sums) { v.state->take_residual(sums[0], sums[1]); });
  }

  void update_solution_and_direction() const {
    const Vectors v = vectors();
    for_elements<Scalar>(
        space_, "sparsemark::cg::direction", work_.a.rows, KOKKOS_LAMBDA(const At& at) {
          const Values p = at(v.p);
          const Values x = at(v.x) + p * v.state->alpha;
          const Values next = v.precondition(at, at(v.r)) + p * v.state->beta;
          if (!v.state->stepping) return;
          at.store(v.x, x);
          at.store(v.p, next);
        });
  }

 private:
  Vectors vectors() const {
    return {x_, work_.r.data(), work_.p.data(), work_.ap.data(), work_.inverse_diagonal.data(), state_.data()};
  }

  static CgResult report(const State& state) {
    return {state.status, state.iterations, state.bb == 0 ? 0 : std::sqrt(state.rr / state.bb)};
  }

  Space space_;
  const CgWorkspace<Matrix>& work_;
  Summer<Space, Scalar> summer_;
  Array<Space, State> state_;
  Scalar* x_ = nullptr;
};

}  // namespace sparsemark::detail
