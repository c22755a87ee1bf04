#pragma once
// For the libraries' block formats.

#include <cstdint>
#include <utility>
#include <vector>

#include "harness/device/matrix.hpp"
#include "matrices/errors.hpp"

namespace sparsemark::detail {

struct BlockChoice {
  int size;
  double product_bytes;
};

/// The size of block that takes the fewest bytes, from the matrix's pattern in host memory. Throws UnsupportedInput if
/// none takes fewer than CSR.
template <class T>
BlockChoice best_blocks(const device::BasicMatrix<T>& a, const std::int32_t* offsets, const std::int32_t* columns) {
  int best = 1;
  double least = a.bytes();
  for (int size = 2; size <= 8; ++size) {
    if (a.rows % size != 0 || a.cols % size != 0) continue;
    std::vector<std::int64_t> seen_in(a.cols / size, -1);
    double bytes = 4.0 * a.rows / size;
    for (std::int64_t row = 0; row < a.rows && bytes < least; row += size) {
      for (auto j = offsets[row]; j < offsets[row + size]; ++j) {
        if (std::exchange(seen_in[columns[j] / size], row) != row) bytes += 4.0 + sizeof(T) * size * size;
      }
    }
    if (bytes < least) std::tie(best, least) = std::pair(size, bytes);
  }
  if (best == 1) throw UnsupportedInput("the matrix has no dense blocks");
  return {best, a.product_bytes() - a.bytes() + least};
}

}  // namespace sparsemark::detail
