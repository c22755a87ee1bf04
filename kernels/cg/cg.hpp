#pragma once

#include "kernels/cg/fused_iteration.hpp"

namespace sparsemark {

/// The tuned conjugate gradient solver for a symmetric positive definite CsrMatrix. It does not check for symmetry.
template <class Matrix>
class Cg {
 public:
  using Space = typename Matrix::Space;

  /// Throws std::invalid_argument if A is not square, or if Jacobi meets a diagonal entry that is not positive.
  Cg(const Space& space, const Matrix& a, Preconditioner preconditioner = Preconditioner::none)
      : work_(space, a, preconditioner), iteration_(space, work_) {}
  Cg(const Cg&) = delete;
  Cg& operator=(const Cg&) = delete;

  /// Solves Ax = b, starting from the given x, and waits for the result. If b is zero, so is x.
  CgResult solve(const Space& space, typename Matrix::Input b, typename Matrix::Output x,
                 const CgOptions& options = {}) {
    detail::require_length("b", b.size(), work_.a.rows);
    detail::require_length("x", x.size(), work_.a.rows);
    iteration_.run_on(space);
    const CgResult result = detail::solve_with(iteration_, b.data(), x.data(), options);
    space.fence();
    return result;
  }

  /// Takes the values of a matrix with the same pattern. Call it also after changing values in place.
  void update_values(const Space& space, typename Matrix::Input values) { work_.update_values(space, values); }

 private:
  detail::CgWorkspace<Matrix> work_;
  detail::FusedIteration<Matrix> iteration_;
};

}  // namespace sparsemark
