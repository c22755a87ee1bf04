#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "kernels/cg/one_launch.hpp"
#include "kernels/cg/workspace.hpp"
#include "kernels/launch/fused_sum.hpp"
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
      : space_(space),
        work_(work),
        inverse_diagonal_(work.inverse_diagonal.data()),
        reduction_(space),
        state_(allocate<Space, State>("cg_state", 1)),
        group_sums_(allocate<Space, Scalar>("group_sums", Summing::groups(fusing_items()))) {
    const bool small = is_launch_bound<Space>(work.a.rows, work.a.entries(), space.concurrency());
    if (small && std::holds_alternative<CsrVector<Matrix>>(work.plan.plan_)) one_launch_.emplace(space, work.a);
  }

  void run_on(const Space& space) { space_ = space; }

  /// From the next start on. `inverse_diagonal` is null for no preconditioner.
  void set_up(const Scalar* inverse_diagonal, const CgGuard<Scalar>& guard) {
    inverse_diagonal_ = inverse_diagonal;
    guard_ = guard;
  }

  void multiply(const Scalar* x, Scalar* y) const { work_.multiply(space_, 1, x, 0, y); }

  std::int64_t moved_bytes() const {
    const int values = 8 + (one_launch_ || fusing_items() > 0 ? 0 : 2) + (inverse_diagonal_ != nullptr ? 2 : 0);
    return work_.plan.moved_bytes() + values * work_.a.rows * sizeof(Scalar);
  }

  CgResult start(const Scalar* b, Scalar* x, double tolerance) {
    x_ = x;
    work_.multiply(space_, -1, x, 0, work_.ap.data());
    first_residual(space_, reduction_, vectors(), b, tolerance, guard_);
    const State state = read_element(space_, state_, 0);
    if (state.bb == 0) axpby(space_, work_.a.rows, Scalar(1), b, Scalar(0), x);
    return report(state);
  }

  CgResult iterate(std::int64_t count) {
    constexpr std::int64_t fewest = Shape<Space>::iterations_between_looks;
    for (std::int64_t queued = 0;;) {
      // Looks grow rarer as the solve grows longer, so that few products are queued past its end. One launch ends
      // itself.
      const std::int64_t most =
          one_launch_ ? OneLaunch<Matrix>::most_iterations : std::clamp(queued / 8, fewest, fewest * fewest);
      const std::int64_t batch = std::min(count - queued, most);
      if (batch > 0) queue(batch);
      queued += batch;
      const CgResult result = report(read_element(space_, state_, 0));
      if (queued >= count || result.status != CgStatus::iteration_limit) return result;
    }
  }

 private:
  using Summing = SummingLauncher<Space, Scalar, FindAlpha<Scalar>>;

  std::int64_t fusing_items() const {
    return std::visit([](const auto& plan) { return plan.fusing_items(); }, work_.plan.plan_);
  }

  void queue(std::int64_t iterations) const {
    const auto v = vectors();
    if (one_launch_) return one_launch_->iterate(space_, work_.a, v, iterations);
    for (std::int64_t i = 0; i < iterations; ++i) {
      multiply_direction(v);
      sum_elements<2>(space_, "sparsemark::cg::residual", reduction_, v.length, UpdateResidual<Space, Scalar>{v},
                      FindBeta<Scalar>{v.state});
      for_elements<Scalar>(space_, "sparsemark::cg::direction", v.length, UpdateDirection<Space, Scalar>{v});
    }
  }

  void multiply_direction(const CgVectors<Space, Scalar>& v) const {
    const Summing launch{space_, reduction_, group_sums_.data(), {v.state}};
    const Product<Scalar> product{1, v.p, 0, v.ap};
    const auto& plan = work_.plan.plan_;
    if (fusing_items() == 0) {
      multiply(v.p, v.ap);
      dot_then(space_, reduction_, v.length, v.p, v.ap, launch.finish);
    } else if (const auto* sliced = std::get_if<Sliced<Matrix>>(&plan)) {
      sliced->run(space_, product, launch);
    } else if constexpr (on_gpu<Space>) {
      std::get<Packed<Matrix>>(plan).run(space_, product, launch);
    }
  }

  CgVectors<Space, Scalar> vectors() const {
    return {work_.a.rows, x_, work_.r.data(), work_.p.data(), work_.ap.data(), inverse_diagonal_, state_.data()};
  }

  static CgResult report(const State& state) {
    return {state.status, state.iterations, state.bb == 0 ? 0 : std::sqrt(state.rr / state.bb)};
  }

  Space space_;
  const CgWorkspace<Matrix>& work_;
  const Scalar* inverse_diagonal_;
  CgGuard<Scalar> guard_;
  Reduction<Space, Scalar> reduction_;
  Array<Space, State> state_;
  Array<Space, Scalar> group_sums_;
  std::optional<OneLaunch<Matrix>> one_launch_;
  Scalar* x_ = nullptr;
};

}  // namespace sparsemark::detail
