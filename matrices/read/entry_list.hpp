#pragma once

#include <cstdint>
#include <vector>

#include "matrices/read/text_file.hpp"
#include "matrices/support/assemble.hpp"

namespace sparsemark::detail {

/// Gathers the entries of a file that may not say how many it has.
class EntryList {
 public:
  /// The indices are not negative. Throws InputError, naming the file's current line, once there are too many.
  void add(const TextFile& file, Entry entry);

  std::int64_t size() const { return size_; }

  /// Subtracts the number of the first row and of the first column from each entry, which must then be in the shape.
  HostMatrix assemble(std::int64_t rows, std::int64_t cols, std::int64_t first_row, std::int64_t first_column,
                      Symmetry symmetry = Symmetry::general);

 private:
  std::vector<std::vector<Entry>> pieces_;
  std::int64_t size_ = 0;
  std::int32_t last_index_ = 0;
};

}  // namespace sparsemark::detail
