#pragma once

#include <string>

#include "kernels/spmv/product.hpp"

namespace sparsemark::detail {

template <class Matrix>
struct MultiplyRow {
  using Scalar = typename Matrix::Scalar;

  CsrArrays<Matrix> a;
  Product<Scalar> product;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t row) const {
    Scalar sum = 0;
    for (auto j = a.offsets[row]; j < a.offsets[row + 1]; ++j) sum += a.values[j] * product.x[a.columns[j]];
    product.write(row, sum);
  }
};

/// A thread a row. Nothing to set up; slow on a GPU once rows are long, and anywhere once they are uneven.
template <class Matrix>
class CsrRow : public SpmvBase<CsrRow<Matrix>, Matrix> {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  CsrRow(const Space& /*space*/, const Matrix& a) : SpmvBase<CsrRow, Matrix>(a) {}

  std::string description() const { return "csr-row"; }

  void run(const Space& space, const Product<Scalar>& product) const {
    const Matrix& a = this->matrix();
    for_each(space, "sparsemark::csr_row", even_split(space, a.rows),
             MultiplyRow<Matrix>{CsrArrays<Matrix>(a), product});
  }
};

}  // namespace sparsemark::detail
