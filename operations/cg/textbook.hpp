#pragma once

#include "kernels/cg/state.hpp"

namespace sparsemark::detail {

/// CG as most programs write it, and so what the tuned one is measured against: one call a step, with the host waiting
/// for each dot. `Calls` has apply(α, x, β, y), dot(x, y), axpy(α, x, y), xpby(x, β, y), copy(x, y) and
/// multiply(x, y, z). All take pointers to whole vectors, so any library fits.
template <class Calls, class Scalar>
class TextbookIteration {
 public:
  struct Vectors {
    Scalar* r;
    Scalar* p;
    Scalar* ap;
    const Scalar* inverse_diagonal;  ///< null without a preconditioner
  };

  TextbookIteration(Calls& calls, const Vectors& vectors) : calls_(calls), v_(vectors) {}

  CgResult start(const Scalar* b, Scalar* x, double tolerance) {
    x_ = x;
    bb_ = calls_.dot(b, b);
    if (bb_ == 0) calls_.copy(b, x);
    calls_.copy(b, v_.r);
    calls_.apply(-1, x, 1, v_.r);
    state_ = State(tolerance);
    calls_.copy(precondition(typename State::Begin()), v_.p);
    return state_.report();
  }

  CgResult iterate(std::int64_t count) {
    for (; count > 0 && state_.running(); --count) {
      calls_.apply(1, v_.p, 0, v_.ap);
      const Scalar pap = calls_.dot(v_.p, v_.ap);  // 2 values a row
      state_.take(typename State::Curvature(), &pap);
      if (!state_.stepping) break;
      calls_.axpy(state_.alpha, v_.p, x_);                         // 3
      calls_.axpy(-state_.alpha, v_.ap, v_.r);                     // 3
      const Scalar* z = precondition(typename State::Residual());  // 1, or 6 with Jacobi
      calls_.xpby(z, state_.beta, v_.p);                           // 3
    }
    return state_.report();
  }

 private:
  using State = CgState<Scalar>;

  /// Takes the step with r's sums, and returns z = M⁻¹r. Ap is no longer needed, so z takes its place.
  template <class Step>
  const Scalar* precondition(Step step) {
    const Scalar rr = calls_.dot(v_.r, v_.r);
    const bool plain = v_.inverse_diagonal == nullptr;
    if (!plain) calls_.multiply(v_.inverse_diagonal, v_.r, v_.ap);
    const Scalar sums[] = {rr, plain ? rr : calls_.dot(v_.r, v_.ap), bb_};
    state_.take(step, sums);
    return plain ? v_.r : v_.ap;
  }

  Calls& calls_;
  Vectors v_;
  Scalar* x_ = nullptr;
  Scalar bb_ = 0;
  State state_;
};

}  // namespace sparsemark::detail
