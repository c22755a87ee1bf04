#pragma once

#include <string_view>

#include "matrices/host_matrix.hpp"
#include "matrices/read/text_file.hpp"

namespace sparsemark::detail {

/// Whether text starts like a Harwell-Boeing or Rutherford-Boeing file: a title, line counts, a type and formats.
bool looks_like_boeing(std::string_view head);

/// Reads an assembled matrix in either format, leaving any right-hand sides. Throws InputError naming the bad line.
HostMatrix read_boeing(TextFile& file);

}  // namespace sparsemark::detail
