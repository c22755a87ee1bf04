#pragma once

#include "kernels/cg/iteration.hpp"
#include "kernels/krylov/refinement.hpp"

namespace sparsemark {

/// The tuned conjugate gradient solver for a symmetric positive definite CsrMatrix. It does not check for symmetry.
template <class Matrix>
class Cg {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  /// Throws std::invalid_argument if A is not square, or if Jacobi meets a diagonal entry that is not positive.
  Cg(const Space& space, const Matrix& a, Preconditioner preconditioner = Preconditioner::none)
      : Cg(space, a, detail::maker_of<Matrix>(preconditioner)) {}

  /// With any preconditioner of kernels/preconditioners/.
  Cg(const Space& space, const Matrix& a, const detail::MakePreconditioner<Matrix>& preconditioner)
      : system_(space, a),
        preconditioner_(preconditioner(space, system_)),
        iteration_(space, system_, preconditioner_.get()),
        refinement_(space, system_) {}
  Cg(const Cg&) = delete;
  Cg& operator=(const Cg&) = delete;

  /// Solves Ax = b, starting from the given x, and waits for the result. If b is zero, so is x.
  CgResult solve(const Space& space, typename Matrix::Input b, typename Matrix::Output x,
                 const CgOptions& options = {}) {
    detail::require_length("b", b.size(), system_.rows());
    detail::require_length("x", x.size(), system_.rows());
    return refinement_.solve(space, iteration_, preconditioner_.get(), b.data(), x.data(), options);
  }

  /// Takes the values of a matrix with the same pattern. Call it also after changing values in place.
  void update_values(const Space& space, typename Matrix::Input values) {
    system_.update_values(space, values);
    if (preconditioner_) preconditioner_->update_values(space);
  }

  /// The layout that the product chose.
  std::string description() const { return system_.plan().description(); }

 private:
  detail::LinearSystem<Matrix> system_;
  std::unique_ptr<detail::PreconditionerFor<Matrix>> preconditioner_;
  detail::CgIteration<Matrix> iteration_;
  detail::Refinement<Matrix> refinement_;
};

}  // namespace sparsemark
