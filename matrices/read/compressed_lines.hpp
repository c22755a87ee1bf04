#pragma once

#include <cstdint>
#include <vector>

#include "matrices/support/assemble.hpp"

namespace sparsemark::detail {

/// The three arrays of a file that stores a matrix by rows or by columns, checked and counted from 0. Within a row or
/// column the indices may be in any order and may repeat.
struct CompressedLines {
  bool by_columns = false;
  HostArray<std::int64_t> starts;
  HostArray<std::int32_t> indices;
  HostArray<double> values;  ///< empty for a pattern, whose entries are 1

  /// Whether `starts`, which is not empty, rises from 0 to `entries`.
  bool spans(std::int64_t entries) const;
};

/// The entries, for `assemble`. These indices and values stand in for those of `lines`, so that a library's own arrays
/// need no copy. Null values are all 1.
std::vector<EntryBatch> batch_lines(std::int32_t rows, const CompressedLines& lines, const std::int32_t* indices,
                                    const double* values, Symmetry symmetry);

HostMatrix assemble_lines(std::int32_t rows, std::int32_t cols, CompressedLines lines, Symmetry symmetry);

}  // namespace sparsemark::detail
