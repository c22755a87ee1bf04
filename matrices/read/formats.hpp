#pragma once

#include <string_view>

#include "matrices/host_matrix.hpp"
#include "matrices/read/text_file.hpp"

namespace sparsemark::detail {

/// Whether text starts like a Harwell-Boeing or Rutherford-Boeing file: a title, line counts, a type and formats.
bool looks_like_boeing(std::string_view head);

/// Reads an assembled matrix in either format, leaving any right-hand sides. Throws InputError naming the bad line.
HostMatrix read_boeing(TextFile& file);

/// Whether the first line that is no comment holds just two whole numbers.
bool looks_like_csr_text(std::string_view head);

/// Reads a square matrix: `n nnz`, the values, n + 1 row pointers and the column indices, counted from 0.
/// Throws InputError naming the bad line.
HostMatrix read_csr_text(TextFile& file);

/// Whether a file's name ends in .graph, .mgraph or .metis, before any compression's extension. Its first lines could
/// be those of CSR text.
bool has_metis_name(const std::string& path);

/// A row for each vertex, with an entry for each neighbour. Weights are checked and dropped. Throws InputError.
HostMatrix read_metis(TextFile& file);

enum class Format { market, boeing, csr_text, metis, unknown };

/// Tells the format from the first lines of a file that has not been read from, and leaves them to be read. A METIS
/// graph is known by its name.
Format format_of(TextFile& file);

/// Reads a matrix in any format. Throws InputError.
HostMatrix read_matrix(TextFile& file);

}  // namespace sparsemark::detail
