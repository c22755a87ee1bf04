#pragma once

#include <string>

#include "matrices/host_matrix.hpp"

namespace sparsemark::detail {

/// Writes a general Matrix Market coordinate file that reads back bit for bit. It replaces any file at `path`, and only
/// once it is whole. Throws InputError if it cannot be written.
void write_matrix(const std::string& path, const HostMatrix& matrix);

}  // namespace sparsemark::detail
