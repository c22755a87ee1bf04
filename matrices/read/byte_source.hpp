#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "matrices/support/text.hpp"

namespace sparsemark::detail {

/// The contents of a file, decompressed, read once from start to end.
class ByteSource {
 public:
  virtual ~ByteSource() = default;

  /// Reads up to `capacity` bytes and returns how many; 0 only at the end. Throws InputError.
  virtual std::size_t read(char* into, std::size_t capacity) = 0;

  virtual bool compressed() const = 0;

  /// What messages call these bytes, given the name of their file: `FILE(MEMBER)` for a member of an archive.
  virtual std::string name_within(std::string file) const { return file; }
};

/// Whether an extension, with its dot, is that of a compressed file or an archive.
inline bool is_packed_extension(const std::string& extension) {
  for (const char* packed : {".gz", ".tgz", ".tar", ".bz2", ".xz", ".lzma", ".lz4", ".zst", ".z"}) {
    if (lower_case(extension) == packed) return true;
  }
  return false;
}

/// UTF-16 text as UTF-8. `start` has been read from `rest` already, and holds the byte-order mark.
std::unique_ptr<ByteSource> from_utf16(const std::string& name, std::string start, std::unique_ptr<ByteSource> rest);

struct ZipMember {
  std::string name;
  std::function<std::unique_ptr<ByteSource>()> open;
};

// These throw InputError. They are defined in archive_source.cpp, or in plain_source.cpp without libarchive.

/// A file's contents or, if it is a tar archive, its member NAME/NAME.mtx or NAME/NAME.rb.
std::unique_ptr<ByteSource> open_source(const std::string& path);

/// An archive's member NAME/NAME`suffix`.mtx or .rb, or null. An empty `name` stands for any NAME.
std::unique_ptr<ByteSource> open_member(const std::string& path, const std::string& name, const std::string& suffix);

/// The files in a zip archive, none of which is inflated yet. Messages call it `name`.
std::vector<ZipMember> zip_members(const std::string& path, const std::string& name);

/// Reads an archive to its end, to find out whether it was cut short.
void require_whole_archive(const std::string& path);

/// Throws UnsupportedInput, starting with `where`, in a build that cannot read archives.
void require_archive_support(const std::string& where);

}  // namespace sparsemark::detail
