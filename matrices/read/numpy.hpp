#pragma once
// NumPy's .npy, and the .npz archives of them that NumPy and SciPy write. Nothing is ever unpickled.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "matrices/read/binary_arrays.hpp"
#include "matrices/read/file_spec.hpp"
#include "matrices/read/variables.hpp"

namespace sparsemark::detail {

constexpr std::string_view npy_magic = "\x93NUMPY";

struct NpyHeader {
  std::string descr;  ///< such as `<f8`; empty for a record array
  bool fortran_order = false;
  std::vector<std::int64_t> shape;

  /// A double, so that it cannot overflow.
  double elements() const;

  /// Throws InputError, starting with `where`, unless the elements are real numbers or booleans.
  NumberType number_type(const std::string& where) const;
};

/// Leaves the file at the first element. Throws InputError.
NpyHeader read_npy_header(TextFile& file);

/// Throws InputError unless the file ends here. In an archive, reading to the end also tests the checksum.
void require_npy_end(TextFile& file);

/// Reads the rest of a file, of up to two dimensions. One of one dimension is a column. Throws InputError.
HostMatrix read_npy_matrix(TextFile& file, const NpyHeader& header);

/// A variable that is loaded by `load`, in the shape that `read_npy_matrix` would give it.
Variable npy_variable(std::string name, const NpyHeader& header, std::function<HostMatrix()> load);

/// The matrix that scipy.sparse.save_npz wrote, which is called A, and any other arrays. Only headers are read until
/// one is loaded. `where` names the archive, which is `archive_bytes` long. Throws InputError.
Variables read_npz(const std::string& where, double archive_bytes, const std::vector<ZipMember>& members,
                   const FileSpec& spec);

}  // namespace sparsemark::detail
