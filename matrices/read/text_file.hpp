#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "matrices/read/byte_source.hpp"

namespace sparsemark::detail {

/// Throws InputError unless `path` names a file (or a pipe) that may be read.
void require_file(const std::string& path);

/// Removes the first line from `text` and returns it without its end, which is LF, CR LF or CR.
std::string_view take_line(std::string_view& text);

/// Hands out text as single lines, for headers, or as blocks of whole lines, for threads to parse. A binary
/// file is read with `peek` and `read_bytes` alone.
class TextFile {
 public:
  explicit TextFile(const std::string& path);
  /// Text that is no file of its own. Messages call it `name`.
  TextFile(std::string name, std::unique_ptr<ByteSource> source, std::size_t block_bytes = usual_block_bytes);

  /// The first few kilobytes of whole lines, which stay to be read. Call it before any read.
  std::string_view head();

  /// The next line as it stands, valid until the next read. Nothing at the end.
  std::optional<std::string_view> next_raw_line();

  /// The next line that is not blank, trimmed, and valid until the next read. Empty at the end.
  std::string_view next_line();

  /// About a megabyte of whole lines, which line() does not count. Empty at the end.
  std::string next_block();

  /// At least the next `count` bytes, or all that are left. They stay to be read. After `head`, the first bytes.
  std::string_view peek(std::size_t count);

  /// Returns how many were read, which is `count` unless the file ends.
  std::size_t read_bytes(char* into, std::size_t count);

  /// The number of the line last returned, from 1.
  std::int64_t line() const { return line_; }

  /// The length in bytes, where it is known without reading.
  std::optional<std::int64_t> size() const { return size_; }

  const std::string& name() const { return name_; }

  /// `FILE:LINE`
  std::string place(std::int64_t line) const;

  [[noreturn]] void fail(std::int64_t line, const std::string& cause) const;

  /// For a fault that has no line.
  [[noreturn]] void fail(const std::string& cause) const;

  /// Refuses a header's count of entries if the file is too short for them, at `entry_bytes` or more each.
  void require_length(std::int64_t line, double entries, int entry_bytes) const;

 private:
  static constexpr std::size_t usual_block_bytes = 1 << 20;

  std::string read_lines();

  std::string name_;
  std::unique_ptr<ByteSource> source_;
  std::optional<std::int64_t> size_;
  std::size_t block_bytes_ = usual_block_bytes;
  std::string block_;
  std::size_t taken_ = 0;        ///< bytes of block_ already handed out
  std::string unfinished_line_;  ///< or the bytes that have been peeked at
  std::int64_t line_ = 0;
  bool encoding_known_ = false;
};

}  // namespace sparsemark::detail
