#pragma once

#include "kernels/spmv/product.hpp"

namespace sparsemark::detail {

struct RowStatistics {
  std::int64_t rows = 0;
  std::int64_t entries = 0;
  std::int64_t longest = 0;
  std::int64_t long_row_entries = 0;  ///< in rows too long for a slice
};

template <class Space, class Matrix>
static RowStatistics row_statistics(const Space& space, const Matrix& matrix) {
  RowStatistics statistics{matrix.rows, matrix.entries()};
  if (matrix.rows == 0) return statistics;
  const CsrArrays<Matrix> a(matrix);
  const Range<Space> rows(space, 0, matrix.rows);
  Kokkos::parallel_reduce(
      "sparsemark::longest_row", rows,
      KOKKOS_LAMBDA(std::int64_t row, std::int64_t & longest) {
        if (a.length(row) > longest) longest = a.length(row);
      },
      Kokkos::Max<std::int64_t>(statistics.longest));
  if (statistics.longest <= Shape<Space>::longest_sliced_row) return statistics;
  Kokkos::parallel_reduce(
      "sparsemark::long_row_entries", rows,
      KOKKOS_LAMBDA(std::int64_t row, std::int64_t & sum) {
        if (a.length(row) > Shape<Space>::longest_sliced_row) sum += a.length(row);
      },
      statistics.long_row_entries);
  return statistics;
}

}  // namespace sparsemark::detail
