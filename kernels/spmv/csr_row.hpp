#pragma once

#include <string>

#include "kernels/spmv/product.hpp"

namespace sparsemark::detail {

/// A thread a row. Nothing to set up; slow on a GPU once rows are long, and anywhere once they are uneven.
template <class Matrix>
class CsrRow : public SpmvBase<CsrRow<Matrix>, Matrix> {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  CsrRow(const Space& /*space*/, const Matrix& a) : SpmvBase<CsrRow, Matrix>(a) {}

  std::string description() const { return "csr-row"; }

  void run(const Space& space, const Product<Scalar>& product) const {
    const CsrArrays<Matrix> a(this->matrix());
    for_each(
        space, "sparsemark::csr_row", even_split(space, this->matrix().rows), KOKKOS_LAMBDA(std::int64_t row) {
          Scalar sum = 0;
          for (auto j = a.offsets[row]; j < a.offsets[row + 1]; ++j) sum += a.values[j] * product.x[a.columns[j]];
          product.write(row, sum);
        });
  }
};

}  // namespace sparsemark::detail
