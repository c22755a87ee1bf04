#pragma once

#include "matrices/host_matrix.hpp"
#include "matrices/support/output_file.hpp"

namespace sparsemark::detail {

/// Writes a general Matrix Market coordinate file that reads back bit for bit. Throws InputError if it cannot be
/// written.
void write_matrix(const OutputFile& output, const HostMatrix& matrix);

}  // namespace sparsemark::detail
