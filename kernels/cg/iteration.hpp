#pragma once

#include <algorithm>
#include <optional>

#include "kernels/cg/one_launch.hpp"
#include "kernels/krylov/scalars.hpp"
#include "kernels/preconditioners/preconditioner.hpp"

namespace sparsemark::detail {

/// Preconditioned CG on one device or on many ranks, as an iteration that kernels/krylov/stopping.hpp describes.
///
/// With a diagonal preconditioner or none, a step is three passes: Ap = A p with p·Ap, then UpdateResidual and
/// UpdateDirection. Any other preconditioner stands between StepResidual and a pass for the two dots.
template <class MatrixType>
class CgIteration {
 public:
  using Matrix = MatrixType;
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;
  using State = CgState<Scalar>;

  CgIteration(const Space& space, const LinearSystem<Matrix>& system, const PreconditionerFor<Matrix>* preconditioner)
      : space_(space), system_(system), scalars_(space, system.ranks()) {
    const Matrix& a = system.block();
    const bool small = is_launch_bound<Space>(a.rows, a.entries(), space.concurrency());
    if (small && system.is_whole() && system.plan().keeps_csr()) one_launch_.emplace(space, a);
    set_up(space, preconditioner, {});
  }

  /// From the next start on. The preconditioner is null for none.
  void set_up(const Space& space, const PreconditionerFor<Matrix>* preconditioner, const Guard<Scalar>& guard,
              const RowWeights<Scalar>& /*weights*/ = {}) {
    space_ = space;
    preconditioner_ = preconditioner;
    fused_ = preconditioner == nullptr || preconditioner->as_diagonal();
    guard_ = guard;
  }

  CgResult start(const Scalar* b, Scalar* x, double tolerance) {
    const std::int64_t n = system_.rows();
    const Scalar* const diagonal = preconditioner_ ? preconditioner_->as_diagonal().value_or(nullptr) : nullptr;
    // Once r has been updated, Ap is no longer needed, and a z that is stored takes its place.
    v_ = {n, x, r_.data(), p_.data(), ap_.data(), (fused_ ? r_ : ap_).data(), diagonal, scalars_.on_device()};
    axpby<Space, Scalar>(space_, n, 1, b, 0, v_.r);
    system_.apply(space_, {-1, x, 1, v_.r});
    preconditioner_ ? preconditioner_->apply(space_, v_.r, v_.p) : axpby<Space, Scalar>(space_, n, 1, v_.r, 0, v_.p);
    scalars_.set(space_, State(tolerance, guard_));
    sum<typename State::Begin>("sparsemark::cg::start", AddProducts<Space, Scalar, 3>{v_.r, v_.p, b});
    const State state = scalars_.look(space_);
    if (state.bb == 0) axpby<Space, Scalar>(space_, n, 1, b, 0, x);
    return state.report();
  }

  CgResult iterate(std::int64_t count, const Progress& progress = {}) {
    for (std::int64_t queued = 0;;) {
      const std::int64_t batch = std::min(count - queued, steps_before_look(queued));
      if (batch > 0 && in_one_launch()) {
        one_launch_->iterate(space_, system_.block(), v_, batch);
      } else {
        for (std::int64_t i = 0; i < batch; ++i) queue_step();
      }
      queued += batch;
      const State state = scalars_.look(space_);
      if (progress) progress(state.report());
      if (queued >= count || !state.running()) return state.report();
    }
  }

  /// Of one step, on this rank.
  std::int64_t moved_bytes() const {
    const std::int64_t values = preconditioner_ == nullptr ? 8 : 10;
    return system_.moved_bytes() + (in_one_launch() ? 0 : system_.dot_bytes()) +
           (fused_ ? 0 : preconditioner_->moved_bytes()) + values * system_.rows() * sizeof(Scalar);
  }

 private:
  bool in_one_launch() const { return one_launch_ && fused_; }

  /// Looks grow rarer as the solve grows longer, so that little is queued past its end. One launch ends itself.
  std::int64_t steps_before_look(std::int64_t queued) const {
    if (in_one_launch()) return OneLaunch<Matrix>::most_iterations;
    return fused_ && scalars_.look_waits() ? std::clamp<std::int64_t>(queued / 8, 8, 64) : 1;
  }

  void queue_step() {
    using Residual = typename State::Residual;
    scalars_.template multiply_dot<typename State::Curvature>(space_, system_, v_.p, v_.ap);
    if (fused_) {
      sum<Residual>("sparsemark::cg::residual", UpdateResidual<Space, Scalar>{v_});
    } else {
      for_elements<Scalar>(space_, "sparsemark::cg::residual", v_.length, StepResidual<Space, Scalar>{v_});
      preconditioner_->apply(space_, v_.r, v_.ap);
      sum<Residual>("sparsemark::cg::dots", AddProducts<Space, Scalar, 2>{v_.r, v_.z});
    }
    for_elements<Scalar>(space_, "sparsemark::cg::direction", v_.length, UpdateDirection<Space, Scalar>{v_});
  }

  template <class Step, class Term>
  void sum(const char* label, const Term& term) {
    scalars_.template sum<Step>(space_, label, v_.length, term);
  }

  Space space_;
  const LinearSystem<Matrix>& system_;
  DeviceScalars<Space, State> scalars_;
  const PreconditionerFor<Matrix>* preconditioner_ = nullptr;
  bool fused_ = true;
  Guard<Scalar> guard_;
  Array<Space, Scalar> r_ = zero_vector<Space, Scalar>(space_, "r", system_.rows());
  Array<Space, Scalar> p_ = zero_vector<Space, Scalar>(space_, "p", system_.rows());
  Array<Space, Scalar> ap_ = zero_vector<Space, Scalar>(space_, "ap", system_.rows());
  CgVectors<Space, Scalar> v_{};
  std::optional<OneLaunch<Matrix>> one_launch_;
};

}  // namespace sparsemark::detail
