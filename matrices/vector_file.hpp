#pragma once

#include <optional>
#include <string>

#include "matrices/host_matrix.hpp"
#include "matrices/support/output_file.hpp"

namespace sparsemark::detail {

/// Reads a vector from `PATH` or `PATH:variable=NAME`: one column or one row in any format, or a plain list of numbers.
/// Throws InputError.
HostArray<double> read_vector(const std::string& spec);

/// The files that `read_vector` would read. It takes any text.
std::vector<std::string> files_of_vector(const std::string& spec);

/// The b inside the matrix's own file: a .mat, .npz, Octave, PETSc or AmgX file. Nothing if there is none of the
/// matrix's height, as for any other SPEC, or if the file is a pipe that `keep_pipe` has not kept. Throws InputError.
std::optional<HostArray<double>> embedded_right_hand_side(const std::string& spec);

/// That, or the right-hand side NAME_b that comes with a collection name or a collection archive. Nothing if there is
/// none. Throws InputError, also if NAME_b has several columns.
std::optional<HostArray<double>> bundled_right_hand_side(const std::string& spec);

/// Writes a Matrix Market array that reads back bit for bit. Throws InputError if the file cannot be written.
void write_vector(const OutputFile& output, const HostArray<double>& vector);

}  // namespace sparsemark::detail
