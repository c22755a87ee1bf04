#pragma once
// The matrix as a Krylov method or a preconditioner sees it, on one device or on many.

#include <functional>
#include <stdexcept>

#include "kernels/distributed/communicator.hpp"
#include "kernels/spmv/any_plan.hpp"
#include "kernels/vector/axpy.hpp"
#include "kernels/vector/dot.hpp"

namespace sparsemark::detail {

/// Leaves 0 where a diagonal entry is missing or not positive. Returns the first such row, or one past the last.
template <class Space, class Matrix>
static std::int64_t invert_positive_diagonal(const Space& space, const Matrix& matrix,
                                             typename Matrix::Scalar* inverse) {
  using Scalar = typename Matrix::Scalar;
  const CsrArrays<Matrix> a(matrix);
  std::int64_t bad_row = 0;
  Kokkos::parallel_reduce(
      "sparsemark::invert_diagonal", Range<Space>(space, 0, matrix.rows),
      KOKKOS_LAMBDA(std::int64_t row, std::int64_t & first_bad) {
        Scalar diagonal = 0;
        for (auto j = a.begin(row); j < a.end(row); ++j) {
          if (static_cast<std::int64_t>(a.columns[j]) == row) diagonal += a.values[j];
        }
        inverse[row] = diagonal > 0 ? 1 / diagonal : 0;
        if (!(diagonal > 0) && row < first_bad) first_bad = row;
      },
      Kokkos::Min<std::int64_t>(bad_row));
  return bad_row;
}

/// This rank's rows of a square matrix: the block on its own columns and, on several ranks, the border beside it.
/// Vectors are this rank's elements. Every rank makes each product.
template <class Matrix>
class LinearSystem {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  LinearSystem(const Space& space, const Matrix& block, std::shared_ptr<Border<Scalar>> border = nullptr)
      : block_(square(block)), plan_(tuned_plan(space, block)), border_(std::move(border)) {}

  std::int64_t rows() const { return block_.rows; }
  const Matrix& block() const { return block_; }
  const AnyPlan<Space, Scalar>& plan() const { return *plan_; }
  bool is_whole() const { return !border_; }
  Communicator& ranks() const { return border_ ? border_->ranks() : alone_; }

  /// y = αAx + βy
  void apply(const Space& space, const Product<Scalar>& product) const {
    if (!border_) return plan_->apply(space, product);
    border_->exchange(product.x, [&] { plan_->apply(space, product); });
    border_->add(product.alpha, product.x, product.y, nullptr);
  }

  /// y = Ax. Then `finish(sums)` is called with this rank's x·y, by one thread of the device or by a CPU's caller.
  template <class Finish>
  void multiply_dot(const Space& space, const Reduction<Space, Scalar>& reduction, const Scalar* x, Scalar* y,
                    const Finish& finish) const {
    if (!plan_->fuses_dot()) {
      apply(space, {1, x, 0, y});
      return sum_elements<1>(space, "sparsemark::dot", reduction, rows(), DotTerm<Space, Scalar>{x, y}, finish);
    }
    PartialSums<Scalar> parts{};
    const auto on_block = [&] { parts = plan_->multiply_dot(space, x, y); };
    border_ ? border_->exchange(x, on_block) : on_block();
    if (border_) border_->add(1, x, y, parts.values + parts.count++);
    if constexpr (on_gpu<Space>) {
      sum_elements<1>(space, "sparsemark::sum_groups", reduction, parts.count, AddElements<Space, Scalar>{parts.values},
                      finish);
    } else {
      const Scalar total = parts.values[0] + (border_ ? parts.values[1] : 0);
      finish(&total);
    }
  }

  /// Of one product, and of its dot besides.
  std::int64_t moved_bytes() const { return plan_->moved_bytes() + (border_ ? border_->moved_bytes() : 0); }
  std::int64_t dot_bytes() const { return plan_->fuses_dot() ? 0 : 2 * rows() * sizeof(Scalar); }

  /// 0 where the diagonal is missing or not positive. It is made on first use, and then stays at one address.
  const Scalar* inverse_diagonal(const Space& space) {
    if (bad_row_ < 0) {
      inverse_diagonal_ = zero_vector<Space, Scalar>(space, "inverse_diagonal", rows());
      bad_row_ = invert_positive_diagonal(space, block_, inverse_diagonal_.data());
    }
    return inverse_diagonal_.data();
  }

  /// The same, but it throws std::invalid_argument unless every entry is positive, as `user` needs.
  const Scalar* positive_inverse_diagonal(const Space& space, const std::string& user) {
    inverse_diagonal(space);
    if (bad_row_ >= rows()) return inverse_diagonal_.data();
    throw std::invalid_argument("row " + std::to_string(bad_row_ + 1) +
                                " (counting from 1) has no positive diagonal entry, which " + user + " needs");
  }

  /// For the block.
  void update_values(const Space& space, typename Matrix::Input values) {
    plan_->update_values(space, values);
    block_.values = values;
    if (bad_row_ >= 0) bad_row_ = invert_positive_diagonal(space, block_, inverse_diagonal_.data());
  }

 private:
  static const Matrix& square(const Matrix& a) {
    if (a.rows == a.cols) return a;
    throw std::invalid_argument("a solver needs a square matrix, not " + std::to_string(a.rows) + " x " +
                                std::to_string(a.cols));
  }

  Matrix block_;
  PlanFor<Matrix> plan_;
  std::shared_ptr<Border<Scalar>> border_;
  mutable Communicator alone_;
  Array<Space, Scalar> inverse_diagonal_;
  std::int64_t bad_row_ = -1;  ///< the first without a positive diagonal; −1 until that is known
};

}  // namespace sparsemark::detail
