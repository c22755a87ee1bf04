#pragma once

#include <string>

#include "matrices/host_matrix.hpp"

namespace sparsemark::detail {

/// Reads a vector: a Matrix Market file of one column or one row, or a plain list of numbers. Throws InputError.
HostArray<double> read_vector(const std::string& path);

/// Writes a Matrix Market array that reads back bit for bit. Throws InputError if the file cannot be written.
void write_vector(const std::string& path, const HostArray<double>& vector);

}  // namespace sparsemark::detail
