#pragma once

#include <optional>
#include <string>

#include "matrices/host_matrix.hpp"
#include "matrices/support/output_file.hpp"

namespace sparsemark::detail {

/// Reads a vector: a Matrix Market file of one column or one row, or a plain list of numbers. Throws InputError.
HostArray<double> read_vector(const std::string& path);

/// The right-hand side NAME_b that comes with a collection name or a collection archive. Nothing if there is none, as
/// for any other SPEC. Throws InputError, also if it has several columns.
std::optional<HostArray<double>> bundled_right_hand_side(const std::string& spec);

/// Writes a Matrix Market array that reads back bit for bit. Throws InputError if the file cannot be written.
void write_vector(const OutputFile& output, const HostArray<double>& vector);

}  // namespace sparsemark::detail
