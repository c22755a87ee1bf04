#pragma once

#include <cstddef>
#include <memory>
#include <string>

namespace sparsemark::detail {

/// The contents of a file, decompressed, read once from start to end.
class ByteSource {
 public:
  virtual ~ByteSource() = default;

  /// Reads up to `capacity` bytes and returns how many; 0 only at the end. Throws InputError.
  virtual std::size_t read(char* into, std::size_t capacity) = 0;

  virtual bool compressed() const = 0;
};

/// Throws InputError. Defined in archive_source.cpp, or in plain_source.cpp in a build without libarchive.
std::unique_ptr<ByteSource> open_source(const std::string& path);

}  // namespace sparsemark::detail
