#pragma once
// What a report needs to draw a matrix, in a few kilobytes whatever its size.

#include <cstdint>
#include <string>
#include <vector>

#include "matrices/host_matrix.hpp"

namespace sparsemark::detail {

/// The pattern on a grid of min(rows, 48) by min(cols, 48) cells, a string for each row of cells. A cell's digit is 0
/// if it is empty. Otherwise it rises with the logarithm of its entries, to 9 for the fullest cell.
std::vector<std::string> thumbnail(const HostMatrix& matrix);

struct LengthBin {
  std::int64_t from = 0;
  std::int64_t to = 0;  ///< inclusive
  std::int64_t rows = 0;
};

/// At most 24 adjoining bins, from the shortest row to the longest. They hold one length each as far as that number
/// allows, and then end at powers of two.
std::vector<LengthBin> row_length_bins(const HostMatrix& matrix);

}  // namespace sparsemark::detail
