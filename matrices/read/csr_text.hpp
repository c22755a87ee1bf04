#pragma once

#include <string_view>

#include "matrices/host_matrix.hpp"
#include "matrices/read/text_file.hpp"

namespace sparsemark::detail {

/// Whether the first line that is no comment holds just two whole numbers.
bool looks_like_csr_text(std::string_view head);

/// Reads a square matrix: `n nnz`, the values, n + 1 row pointers and the column indices, counted from 0.
/// Throws InputError naming the bad line.
HostMatrix read_csr_text(TextFile& file);

}  // namespace sparsemark::detail
