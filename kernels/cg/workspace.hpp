#pragma once

#include <string>

#include "kernels/cg/solve.hpp"
#include "kernels/spmv/spmv.hpp"
#include "kernels/vector/axpy.hpp"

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

/// Throws std::invalid_argument, naming the first such row, if there is one.
template <class Space, class Matrix>
void invert_diagonal(const Space& space, const Matrix& matrix, typename Matrix::Scalar* inverse) {
  if (const std::int64_t bad_row = invert_positive_diagonal(space, matrix, inverse); bad_row < matrix.rows) {
    throw std::invalid_argument("row " + std::to_string(bad_row + 1) +
                                " (counting from 1) has no positive diagonal entry, which Jacobi needs");
  }
}

/// The plan and the vectors of a CG solver.
template <class Matrix>
struct CgWorkspace {
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  CgWorkspace(const Space& space, const Matrix& matrix, Preconditioner kind)
      : a(square(matrix)),
        preconditioner(kind),
        plan(space, a),
        r(zero_vector<Space, Scalar>(space, "r", a.rows)),
        p(zero_vector<Space, Scalar>(space, "p", a.rows)),
        ap(zero_vector<Space, Scalar>(space, "ap", a.rows)) {
    if (preconditioner != Preconditioner::jacobi) return;
    inverse_diagonal = zero_vector<Space, Scalar>(space, "inverse_diagonal", a.rows);
    invert_diagonal(space, a, inverse_diagonal.data());
  }

  void update_values(const Space& space, typename Matrix::Input values) {
    plan.update_values(space, values);
    a.values = values;
    if (preconditioner == Preconditioner::jacobi) invert_diagonal(space, a, inverse_diagonal.data());
  }

  void multiply(const Space& space, Scalar alpha, const Scalar* x, Scalar beta, Scalar* y) const {
    plan.apply(space, alpha, typename Matrix::Input(x, a.rows), beta, typename Matrix::Output(y, a.rows));
  }

  static const Matrix& square(const Matrix& a) {
    if (a.rows == a.cols) return a;
    throw std::invalid_argument("CG needs a square matrix, not " + std::to_string(a.rows) + " x " +
                                std::to_string(a.cols));
  }

  Matrix a;
  Preconditioner preconditioner;
  Spmv<Matrix> plan;
  Array<Space, Scalar> r;
  Array<Space, Scalar> p;
  Array<Space, Scalar> ap;
  Array<Space, Scalar> inverse_diagonal;  ///< empty without a preconditioner
};

}  // namespace sparsemark::detail
