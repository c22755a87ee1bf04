#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/cg/passes.hpp"
#include "kernels/cg/workspace.hpp"
#include "kernels/vector/dot.hpp"

namespace sparsemark::detail {

/// CG in three passes: Ap = A p with p·Ap, then the two of passes.hpp. The dot moves nothing if the plan can fuse it,
/// and two values a row if not. The host only queues launches, and looks at the state every so many iterations.
template <class Matrix>
class FusedIteration {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;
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
    work_.multiply(space_, -1, x, 0, work_.ap.data());
    first_residual(space_, summer_, vectors(), b, tolerance);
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
        update_residual(space_, summer_, vectors());
        update_solution_and_direction(space_, vectors());
      }
      queued += batch;
      const CgResult result = report(read_element(space_, state_, 0));
      if (queued >= count || result.status != CgStatus::iteration_limit) return result;
    }
  }

 private:
  void multiply_direction() const {
    const auto v = vectors();
    const FindAlpha<Scalar> finish{v.state};
    if (const auto* plan = work_.plan.fusing_plan())
      return plan->run_with_dot(space_, {1, v.p, 0, v.ap}, summer_, finish);
    work_.multiply(space_, 1, v.p, 0, v.ap);
    dot_then(space_, summer_, v.length, v.p, v.ap, finish);
  }

  CgVectors<Space, Scalar> vectors() const {
    return {work_.a.rows, x_, work_.r.data(), work_.p.data(), work_.ap.data(), work_.inverse_diagonal.data(),
            state_.data()};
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
