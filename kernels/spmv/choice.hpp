#pragma once

#include "kernels/spmv/row_statistics.hpp"

namespace sparsemark::detail {

enum class Method { csr_row, csr_vector, csr_merge, sliced };

/// Picks the kernel for `tuned`, from the row lengths and the number of threads that the device runs at once.
template <class Space>
Method choose_method(const RowStatistics& a, std::int64_t threads) {
  constexpr int lanes = Shape<Space>::max_lanes;
  // Too few rows to fill a slice.
  if (a.entries == 0 || (a.rows < Shape<Space>::slice_height && a.longest <= Shape<Space>::longest_sliced_row)) {
    return Method::csr_row;
  }
  // A thread a row would leave most of a GPU idle, and the time is that of the longest row.
  if (lanes > 1 && a.rows < threads / 8 && a.longest > 16) {
    const bool even = a.longest <= 8 * divide_up(a.entries, a.rows) + 64;
    return even && a.longest <= 64 * lanes ? Method::csr_vector : Method::csr_merge;
  }
  // Slices would hold next to nothing, and no row is long enough to hold up the others.
  const bool all_long = a.long_row_entries > 0.9 * a.entries;
  if (all_long && a.longest <= 2 * a.entries / a.rows && a.rows * lanes >= 4 * threads) return Method::csr_vector;
  // Where much of the work lies in long rows, a GPU does better to take it all in one launch.
  if (lanes > 1 && a.long_row_entries > 0.2 * a.entries) return Method::csr_merge;
  return Method::sliced;
}

}  // namespace sparsemark::detail
