#pragma once

#include "kernels/spmv/row_statistics.hpp"

namespace sparsemark::detail {

enum class Method { csr_row, csr_vector, csr_merge, sliced };

inline constexpr const char* method_names[] = {"csr-row", "csr-vector", "csr-merge", "sliced"};

struct MethodChoice {
  Method method;
  const char* reason;
};

/// Picks the kernel for `tuned`, from the row lengths and the number of threads that the device runs at once.
template <class Space>
MethodChoice choose_method(const RowStatistics& a, std::int64_t threads) {
  constexpr int lanes = Shape<Space>::max_lanes;
  if (a.entries == 0 || (a.rows < Shape<Space>::slice_height && a.long_row_entries == 0)) {
    return {Method::csr_row, "there is too little to fill a slice"};
  }
  if (lanes > 1 && a.rows < threads / 8 && a.longest > 16) {
    const bool even = a.longest <= 8 * divide_up(a.entries, a.rows) + 64 && a.longest <= 64 * lanes;
    if (even) return {Method::csr_vector, "a thread a row would leave most of the GPU idle"};
    return {Method::csr_merge, "the rows are too few to fill the GPU, and the longest would hold it up"};
  }
  if (a.long_row_entries > 0.9 * a.entries && a.longest <= 2 * a.entries / a.rows && a.rows * lanes >= 4 * threads) {
    return {Method::csr_vector, "nearly all rows are too long for a slice, and they are alike"};
  }
  if (lanes > 1 && a.long_row_entries > 0.2 * a.entries) {
    return {Method::csr_merge,
            "over a fifth of the entries lie in long rows, which a GPU best takes in the same launch"};
  }
  if (a.long_row_entries > 0)
    return {Method::sliced, "short rows fill the slices, and the long ones are cut into pieces"};
  return {Method::sliced, "every row fits a slice, whose indices take the fewest bytes"};
}

}  // namespace sparsemark::detail
