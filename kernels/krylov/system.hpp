#pragma once
// The matrix as a Krylov method or a preconditioner sees it, on one device or on many.

#include <functional>
#include <stdexcept>

#include <optional>
#include <vector>
#include "kernels/distributed/communicator.hpp"
#include "kernels/spmv/any_plan.hpp"
#include "kernels/vector/axpy.hpp"
#include "kernels/vector/dot.hpp"
#include "kernels/vector/norm.hpp"

namespace sparsemark::detail {

/// Leaves 0 where a diagonal entry is missing or zero.
template <class Space, class Matrix>
static void invert_diagonal(const Space& space, const Matrix& matrix, typename Matrix::Scalar* inverse) {
  const CsrArrays<Matrix> a(matrix);
  for_each(
      space, "sparsemark::invert_diagonal", matrix.rows, KOKKOS_LAMBDA(std::int64_t row) {
        const auto diagonal = a.diagonal(row);
        inverse[row] = diagonal != 0 ? 1 / diagonal : 0;
      });
}

/// Replaces each of `largest` by the inverse of the largest magnitude among it and its row, or by 1 if that is 0.
template <class Space, class Matrix>
static void invert_largest(const Space& space, const Matrix& matrix, typename Matrix::Scalar* largest) {
  const CsrArrays<Matrix> a(matrix);
  for_each(
      space, "sparsemark::invert_largest", matrix.rows, KOKKOS_LAMBDA(std::int64_t row) {
        auto most = largest[row];
        for (auto j = a.begin(row); j < a.end(row); ++j) most = greater(most, magnitude(a.values[j]));
        largest[row] = most > 0 ? 1 / most : 1;
      });
}

/// The first element that is zero or, if it must be `positive`, negative; or a number past the last.
template <class Space, class Scalar>
static std::int64_t first_unfit(const Space& space, std::int64_t length, const Scalar* values, bool positive) {
  std::int64_t found = 0;
  Kokkos::parallel_reduce(
      "sparsemark::first_unfit", Range<Space>(space, 0, length),
      KOKKOS_LAMBDA(std::int64_t i, std::int64_t & first) {
        if (!((positive ? values[i] : magnitude(values[i])) > 0)) first = lesser(first, i);
      },
      Kokkos::Min<std::int64_t>(found));
  return found;
}

/// D⁻¹, by which the rows are equilibrated, and its extremes over all ranks.
template <class Scalar>
struct RowWeights {
  const Scalar* values = nullptr;
  double least = 1;
  double greatest = 1;
};

/// This rank's rows of a square matrix: the block on its own columns and, on several ranks, the border beside it.
/// Vectors are this rank's elements. Every rank makes each product.
template <class Matrix>
class LinearSystem {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  LinearSystem(const Space& space, const Matrix& block, std::shared_ptr<Border<Scalar>> border = nullptr)
      : block_(square(block)), plan_(tuned_plan(space, block)), border_(std::move(border)) {
    plan_->share_caches(ranks().count_on_node());
    const std::vector<std::int64_t> all = ranks().each(rows());
    for (int rank = 0; rank < ranks().count(); ++rank) {
      if (rank == ranks().rank()) first_row_ = all_rows_;
      all_rows_ += all[rank];
    }
  }

  /// Whether the method takes the matrix to be symmetric positive definite, and needs its preconditioner to be so.
  bool definite = true;

  std::int64_t rows() const { return block_.rows; }
  std::int64_t first_row() const { return first_row_; }
  std::int64_t all_rows() const { return all_rows_; }
  const Matrix& block() const { return block_; }
  const AnyPlan<Space, Scalar>& plan() const { return *plan_; }
  bool is_whole() const { return !border_; }
  Communicator& ranks() const { return border_ ? border_->ranks() : alone_; }

  /// y = αAx + βy
  void apply(const Space& space, const Product<Scalar>& product) const {
    if (!border_) return plan_->apply(space, product);
    border_->exchange(product.x, [&] { plan_->apply(space, product); });
    border_->add(sign_ * product.alpha, product.x, product.y, nullptr);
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
    if (border_) border_->add(sign_, x, y, parts.values + parts.count++);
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

  /// Each entry of the border, with the element of x that it multiplies.
  template <class Visit>
  void visit_border(const Scalar* x, const Visit& visit) const {
    if (!border_) return;
    border_->exchange(x, [] {});
    const std::vector<Scalar> ghosts = border_->ghosts();
    for (const BorderEntry& entry : border_->entries()) visit(entry.row, sign_ * entry.value, ghosts[entry.ghost]);
  }

  /// 0 where the diagonal is missing. It is made on first use, and then stays at one address.
  const RowWeights<Scalar>& inverse_diagonal(const Space& space) {
    if (!diagonal_weights_) {
      if (inverse_diagonal_.size() == 0) inverse_diagonal_ = allocate<Space, Scalar>("inverse_diagonal", rows());
      invert_diagonal(space, block_, inverse_diagonal_.data());
      diagonal_weights_ = with_extremes(space, inverse_diagonal_.data());
    }
    return *diagonal_weights_;
  }

  /// The first row, of all ranks', whose diagonal entry is missing or, if it must be `positive`, negative.
  std::optional<std::int64_t> unfit_row(const Space& space, bool positive) {
    if (inverse_diagonal(space).least > 0) return std::nullopt;
    const std::int64_t own = first_unfit(space, rows(), inverse_diagonal_.data(), positive);
    const double first = -ranks().largest(own < rows() ? -first_row_ - own : -all_rows_);
    return first < all_rows_ ? std::optional(static_cast<std::int64_t>(first)) : std::nullopt;
  }

  /// The inverse diagonal. Throws std::invalid_argument, on every rank, if a row is unfit for `user`.
  const Scalar* inverse_diagonal_for(const Space& space, const std::string& user, bool positive = true) {
    const std::optional<std::int64_t> row = unfit_row(space, positive);
    if (!row) return inverse_diagonal_.data();
    throw std::invalid_argument("row " + std::to_string(*row + 1) + " (counting from 1) has no " +
                                (positive ? "positive" : "nonzero") + " diagonal entry, which " + user + " needs");
  }

  /// D is the diagonal of a definite matrix, and the largest magnitude in each row of any other.
  const RowWeights<Scalar>& row_weights(const Space& space) {
    if (definite) return inverse_diagonal(space);
    if (!largest_weights_) {
      std::vector<Scalar> in_border(rows());
      for (const BorderEntry& entry : border_ ? border_->entries() : std::vector<BorderEntry>()) {
        in_border[entry.row] = greater<Scalar>(in_border[entry.row], magnitude(entry.value));
      }
      inverse_largest_ = to_array(space, "inverse_largest", in_border);
      invert_largest(space, block_, inverse_largest_.data());
      largest_weights_ = with_extremes(space, inverse_largest_.data());
    }
    return *largest_weights_;
  }

  /// For the block. If `negated`, the system is −A from now on, which takes a copy of the values.
  void update_values(const Space& space, typename Matrix::Input values, bool negated = false) {
    require_length("values", values.size(), block_.entries());
    sign_ = negated ? -1 : 1;
    if (negated) {
      if (negated_.size() == 0) negated_ = allocate<Space, Scalar>("negated_values", values.size());
      axpby<Space, Scalar>(space, values.size(), -1, values.data(), 0, negated_.data());
      values = negated_;
    }
    plan_->update_values(space, values);
    block_.values = values;
    diagonal_weights_ = largest_weights_ = std::nullopt;
  }

 private:
  static const Matrix& square(const Matrix& a) {
    if (a.rows == a.cols) return a;
    throw std::invalid_argument("a solver needs a square matrix, not " + std::to_string(a.rows) + " x " +
                                std::to_string(a.cols));
  }

  RowWeights<Scalar> with_extremes(const Space& space, const Scalar* values) const {
    const Extremes own = extremes(space, rows(), values);
    return {values, -ranks().largest(-own.least), ranks().largest(own.greatest)};
  }

  Matrix block_;
  PlanFor<Matrix> plan_;
  std::shared_ptr<Border<Scalar>> border_;
  mutable Communicator alone_;
  std::int64_t first_row_ = 0;
  std::int64_t all_rows_ = 0;
  Scalar sign_ = 1;
  Array<Space, Scalar> negated_;
  Array<Space, Scalar> inverse_diagonal_;
  Array<Space, Scalar> inverse_largest_;
  std::optional<RowWeights<Scalar>> diagonal_weights_;
  std::optional<RowWeights<Scalar>> largest_weights_;
};

}  // namespace sparsemark::detail
