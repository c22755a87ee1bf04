#pragma once

#include <cstddef>
#include <cstdint>

#include "matrices/host_matrix.hpp"
#include "matrices/read/text_file.hpp"

namespace sparsemark::detail {

/// Runs a parser over the bytes. Aborts if it refuses them with anything but one line that names file and line.
void fuzz(const std::uint8_t* bytes, std::size_t size, void (*parse)(TextFile&));

/// Aborts unless the matrix keeps the promises of HostMatrix.
void check(const HostMatrix& matrix);

void check(bool holds);

}  // namespace sparsemark::detail
