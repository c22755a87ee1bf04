#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>

#include "matrices/read/text_file.hpp"

namespace sparsemark::detail {

/// More than a real matrix in a compressed file of this length expands to.
constexpr double most_inflated_bytes(double packed) { return 64e6 + 300 * packed; }

/// A path for a library that seeks: the file's own, or for a pipe or a compressed file that of a temporary copy.
class SeekableFile {
 public:
  /// `file` has not been read from. Throws InputError, also for one that expands enormously.
  explicit SeekableFile(TextFile& file);

  const std::string& name() const { return name_; }
  const std::string& path() const { return path_; }
  std::int64_t bytes() const { return bytes_; }

 private:
  std::string name_;
  std::string path_;
  std::int64_t bytes_ = 0;
  std::shared_ptr<std::FILE> copy_;
};

}  // namespace sparsemark::detail
