#pragma once

#include <cstdint>
#include <vector>

#include "matrices/support/assemble.hpp"

namespace sparsemark::detail {

/// The three arrays of a file that stores a matrix by rows or by columns, checked and counted from 0. Within a row or
/// column the indices may be in any order and may repeat.
struct CompressedLines {
  bool by_columns = false;
  std::vector<std::int64_t> starts;
  std::vector<std::int32_t> indices;
  std::vector<double> values;  ///< empty for a pattern, whose entries are 1
};

HostMatrix assemble_lines(std::int32_t rows, std::int32_t cols, CompressedLines lines, Symmetry symmetry);

}  // namespace sparsemark::detail
