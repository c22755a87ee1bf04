#pragma once

#include <string>

#include "kernels/spmv/product.hpp"

namespace sparsemark::detail {

template <class Space, class Matrix, class Scalar>
static void multiply_by_lanes(const Space& space, const Matrix& matrix, int lanes, const Product<Scalar>& product) {
  const CsrArrays<Matrix> a(matrix);
  for_each_with_lanes(
      space, "sparsemark::csr_vector", matrix.rows, lanes, KOKKOS_LAMBDA(const Team<Space>& team, std::int64_t row) {
        const Scalar sum = a.sum_across_lanes(team, lanes, a.begin(row), a.end(row), product.x);
        Kokkos::single(Kokkos::PerThread(team), [&] { product.write(row, sum); });
      });
}

/// Several lanes a row: GPU threads, or a CPU's SIMD lanes. Suits long rows of similar length.
template <class Matrix>
class CsrVector : public SpmvBase<CsrVector<Matrix>, Matrix> {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  CsrVector(const Space& space, const Matrix& a) : SpmvBase<CsrVector, Matrix>(a) {
    // Several entries a lane pay for the sum across lanes, but first the device must be filled.
    const auto wants_more = [&] {
      const std::int64_t threads = a.rows * lanes_;
      return a.entries() > 6 * threads || (a.entries() > threads && threads < space.concurrency() / 2);
    };
    while (lanes_ < Shape<Space>::max_lanes && wants_more()) lanes_ *= 2;
  }

  std::string description() const {
    return "csr-vector, " + std::to_string(lanes_ * Shape<Space>::entries_per_lane) + " lanes a row";
  }

  void run(const Space& space, const Product<Scalar>& product) const {
    multiply_by_lanes(space, this->matrix(), lanes_, product);
  }

 private:
  int lanes_ = 1;
};

}  // namespace sparsemark::detail
