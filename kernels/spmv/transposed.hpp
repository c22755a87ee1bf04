#pragma once

#include "kernels/sparse/transpose.hpp"
#include "kernels/spmv/any_plan.hpp"

namespace sparsemark {

/// The tuned product y = αAᵀx + βy. It keeps the transpose as a second matrix, so that it gathers as Spmv does, needs
/// no atomics, and gives the same bits for the same operands.
template <class Matrix>
class TransposedSpmv {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  TransposedSpmv(const Space& space, const Matrix& a)
      : a_(detail::checked(a)), copy_(detail::transposed(space, a)), plan_(detail::tuned_plan(space, copy_.views())) {}

  /// Queued on `space`. x has an element for each row of A, and y for each column. With β = 0, y may hold anything.
  void apply(const Space& space, Scalar alpha, typename Matrix::Input x, Scalar beta, typename Matrix::Output y) const {
    detail::require_length("x", x.size(), a_.rows);
    detail::require_length("y", y.size(), a_.cols);
    plan_->apply(space, {alpha, x.data(), beta, y.data()});
  }

  /// Takes the values of a matrix with the same pattern, in A's own order.
  void update_values(const Space& space, typename Matrix::Input values) {
    detail::require_length("values", values.size(), a_.entries());
    a_.values = values;
    copy_.values = detail::transposed(space, a_).values;
    plan_->update_values(space, copy_.values);
  }

  std::int64_t moved_bytes() const { return plan_->moved_bytes(); }
  /// The memory that it keeps: the transpose in CSR, and its layout.
  std::int64_t held_bytes() const { return copy_.bytes() + plan_->layout_bytes(); }
  std::string description() const { return "a transposed copy; " + plan_->description(); }
  std::string gains_from() const { return plan_->gains_from(); }

 private:
  Matrix a_;
  detail::OwnedCsr<Space, Scalar, typename Matrix::Offset> copy_;
  std::unique_ptr<detail::AnyPlan<Space, Scalar>> plan_;
};

}  // namespace sparsemark
