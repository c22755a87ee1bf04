#pragma once

#include "kernels/cg/fused_iteration.hpp"
#include "kernels/cg/refinement.hpp"

namespace sparsemark {

/// The tuned conjugate gradient solver for a symmetric positive definite CsrMatrix. It does not check for symmetry.
template <class Matrix>
class Cg {
 public:
  using Space = typename Matrix::Space;

  /// Throws std::invalid_argument if A is not square, or if Jacobi meets a diagonal entry that is not positive.
  Cg(const Space& space, const Matrix& a, Preconditioner preconditioner = Preconditioner::none)
      : work_(space, a, preconditioner), iteration_(space, work_), refinement_(space, a, preconditioner) {}
  Cg(const Cg&) = delete;
  Cg& operator=(const Cg&) = delete;

  /// Solves Ax = b, starting from the given x, and waits for the result. If b is zero, so is x.
  CgResult solve(const Space& space, typename Matrix::Input b, typename Matrix::Output x,
                 const CgOptions& options = {}) {
    detail::require_length("b", b.size(), work_.a.rows);
    detail::require_length("x", x.size(), work_.a.rows);
    iteration_.run_on(space);
    detail::Communicator alone;
    const CgResult result = refinement_.solve(space, alone, iteration_, b.data(), x.data(), options);
    space.fence();
    return result;
  }

  /// Takes the values of a matrix with the same pattern. Call it also after changing values in place.
  void update_values(const Space& space, typename Matrix::Input values) {
    work_.update_values(space, values);
    refinement_.update_values(space, work_.a);
  }

  /// The layout that the product chose.
  std::string description() const { return work_.plan.description(); }

 private:
  detail::CgWorkspace<Matrix> work_;
  detail::FusedIteration<Matrix> iteration_;
  detail::Refinement<Space, typename Matrix::Scalar> refinement_;
};

}  // namespace sparsemark
