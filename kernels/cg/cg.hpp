#pragma once

#include "kernels/cg/iteration.hpp"
#include "kernels/krylov/refinement.hpp"

namespace sparsemark {

/// The tuned conjugate gradient solver for a symmetric positive definite CsrMatrix. It does not check for symmetry.
/// It has `solve`, `update_values` and `description`, which its base describes.
template <class Matrix>
class Cg : public detail::RefinedSolver<detail::CgIteration<Matrix>> {
 public:
  using Space = typename Matrix::Space;

  /// Throws std::invalid_argument if A is not square, or if Jacobi meets a diagonal entry that is not positive.
  Cg(const Space& space, const Matrix& a, Preconditioner preconditioner = Preconditioner::none)
      : Cg(space, a, detail::maker_of<Matrix>(preconditioner)) {}

  /// With any preconditioner of kernels/preconditioners/.
  Cg(const Space& space, const Matrix& a, const detail::MakePreconditioner<Matrix>& preconditioner)
      : detail::RefinedSolver<detail::CgIteration<Matrix>>(space, a, preconditioner) {}
};

}  // namespace sparsemark
