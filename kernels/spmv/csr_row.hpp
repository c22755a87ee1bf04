#pragma once

#include <string>

#include "kernels/spmv/product.hpp"

namespace sparsemark::detail {

template <class Space, class Matrix, class Scalar>
static void multiply_by_row(const Space& space, const Matrix& matrix, const Product<Scalar>& product) {
  const CsrArrays<Matrix> a(matrix);
  for_each(
      space, "sparsemark::csr_row", even_split(space, matrix.rows), KOKKOS_LAMBDA(std::int64_t row) {
        Scalar sum = 0;
        for (auto j = a.offsets[row]; j < a.offsets[row + 1]; ++j) sum += a.values[j] * product.x[a.columns[j]];
        product.write(row, sum);
      });
}

/// A thread a row. Nothing to set up; slow on a GPU once rows are long, and anywhere once they are uneven.
template <class Matrix>
class CsrRow : public SpmvBase<CsrRow<Matrix>, Matrix> {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  CsrRow(const Space& /*space*/, const Matrix& a) : SpmvBase<CsrRow, Matrix>(a) {}

  std::string description() const { return "csr-row"; }

  void run(const Space& space, const Product<Scalar>& product) const {
    multiply_by_row(space, this->matrix(), product);
  }
};

}  // namespace sparsemark::detail
