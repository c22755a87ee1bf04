#pragma once

#include <string_view>

#include "matrices/host_matrix.hpp"
#include "matrices/read/text_file.hpp"

namespace sparsemark::detail {

/// Reads the rest of a Matrix Market file. The caller has taken the first line, by which it chooses among formats.
/// Throws InputError naming the first bad line.
HostMatrix read_matrix_market(TextFile& file, std::string_view first_line);

}  // namespace sparsemark::detail
