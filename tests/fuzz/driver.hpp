#pragma once

#include <cstddef>
#include <cstdint>

#include "matrices/host_matrix.hpp"
#include "matrices/read/text_file.hpp"
#include "matrices/read/variables.hpp"

namespace sparsemark::detail {

/// What an error must name.
enum class Place { line, file };

/// Runs a parser over the bytes. Aborts if it refuses them with anything but one line that names the place.
void fuzz(const std::uint8_t* bytes, std::size_t size, void (*parse)(TextFile&), Place place = Place::line);

std::unique_ptr<ByteSource> source_of(const std::string& bytes);

/// Aborts unless the matrix keeps the promises of HostMatrix.
void check(const HostMatrix& matrix);

/// Loads and checks each.
void check(const Variables& variables);

void check(bool holds);

}  // namespace sparsemark::detail
