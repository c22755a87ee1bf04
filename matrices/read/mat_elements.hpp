#pragma once
// The outermost layer of a .mat file of version 5: a header of 128 bytes, then an element for each variable, which may
// be a zlib stream. matio passes over an element that is cut short, tests no checksum, and inflates whatever a stream
// holds. These do that for it.

#include <cstdint>
#include <memory>
#include <vector>

#include "matrices/read/seekable_file.hpp"

namespace sparsemark::detail {

struct MatElement {
  std::int64_t start = 0;  ///< of what follows its tag
  std::int64_t bytes = 0;
  bool compressed = false;
  std::int64_t inflated_bytes = 0;
  bool has_members = false;  ///< whether it is a compressed struct or cell
};

/// Throws InputError if the file or an array is cut short, or if a struct or a cell would expand enormously.
std::vector<MatElement> mat_elements(const SeekableFile& file);

/// A .mat file that holds just this compressed element, inflated. Reading it throws InputError if it is damaged.
std::unique_ptr<ByteSource> inflated_mat_file(const SeekableFile& file, const MatElement& element);

}  // namespace sparsemark::detail
