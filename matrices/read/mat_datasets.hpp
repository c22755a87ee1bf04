#pragma once
// A .mat file of version 7.3 is an HDF5 file. matio does not tell a sparse matrix's length before it has read it all.

#include "matrices/read/seekable_file.hpp"

namespace sparsemark::detail {

/// Throws InputError if the arrays of its sparse matrices would expand enormously.
void require_bounded_datasets(const SeekableFile& file);

}  // namespace sparsemark::detail
