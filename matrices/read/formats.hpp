#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "matrices/host_matrix.hpp"
#include "matrices/read/file_spec.hpp"
#include "matrices/read/text_file.hpp"
#include "matrices/read/variables.hpp"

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

/// Whether the text is all of a CSR text file, going by its counts and its first and last row pointers.
bool is_whole_csr_text(std::string_view head);

/// Whether the first lines after any title are `ROW COLUMN VALUE` or `ROW COLUMN`. The first may give sizes.
bool looks_like_triplets(std::string_view head);

/// Reads triplets or an edge list. Throws InputError naming the bad line, or the option that settles a doubt.
HostMatrix read_triplets(TextFile& file, const FileSpec& spec);

bool looks_like_hypre_matrix(std::string_view head, const std::string& path);
bool looks_like_hypre_vector(std::string_view head, const std::string& path);

/// All the parts that a path such as NAME.00000 is one of, with any that are missing among them. Otherwise the path.
std::vector<std::string> hypre_parts(const std::string& path);
bool has_hypre_name(const std::string& path);
bool is_later_hypre_part(const std::string& path);

/// Reads an IJ matrix, or a vector as one column, from this part and those beside it. Throws InputError.
HostMatrix read_hypre(TextFile& file);

bool looks_like_octave(std::string_view head);
bool looks_like_petsc(std::string_view start);
bool starts_with_petsc_matrix(std::string_view start);

// These list a file's matrices and vectors, and throw InputError.
Variables read_octave(TextFile& file);
/// The matrices are called A, A2, A3 and so on, and the vectors b, b2, b3.
Variables read_petsc(TextFile& file);
/// Defined in matlab.cpp, or in no_matlab.cpp without matio. Only one of the variables may be loaded.
Variables read_matlab(TextFile& file);
Variables read_matlab4(TextFile& file);

enum class Format {
  market,
  boeing,
  csr_text,
  metis,
  triplets,
  hypre_matrix,
  hypre_vector,
  octave,
  unknown,
  npy,
  npz,
  matlab,
  matlab4,
  petsc
};

constexpr bool is_binary(Format format) { return format > Format::unknown; }

/// Tells the format from the start of a file that has not been read from, and leaves that to be read. A METIS graph
/// and a .mat file of version 4 are known by their names.
Format format_of(TextFile& file);

/// Whether a file that has not been read from is in a known format, and holds more than vectors. Throws InputError.
bool holds_matrix(TextFile& file);

/// Lists what a file of any format holds. `file` must outlive the list. Throws InputError.
Variables read_variables(TextFile& file, const FileSpec& spec);

/// Loads one of them. Throws InputError.
HostMatrix load_variable(const TextFile& file, const Variable& variable);

/// Reads the matrix that `spec` chooses, or the only one. Throws InputError.
HostMatrix read_matrix(TextFile& file, const FileSpec& spec = {});

}  // namespace sparsemark::detail
