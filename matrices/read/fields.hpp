#pragma once
// Lines of numbers as people and spreadsheets save them.

#include <cstdint>
#include <string_view>
#include <vector>

#include "matrices/read/text_file.hpp"

namespace sparsemark::detail {

/// The fields of one line, without its comment, their quotes, or empty ones at the end. The separator is a semicolon,
/// a bar, blanks or a comma: the first of these that the line uses.
class Fields {
 public:
  Fields() = default;
  explicit Fields(std::string_view line) { split(line); }

  void split(std::string_view line);

  /// Moves to the file's next line that has any. False at the end.
  bool next(TextFile& file);

  std::size_t size() const { return fields_.size(); }
  bool empty() const { return fields_.empty(); }
  std::string_view operator[](std::size_t i) const { return fields_[i]; }
  std::string_view line() const { return line_; }

  /// Whether the line has at least `count` fields, and the first `count` are whole numbers.
  bool starts_with_wholes(std::size_t count) const;

  /// Whether the line is a title or the names of columns, and not a line of numbers with a mistake in it.
  bool is_text() const;

  // These throw InputError naming the file's current line.
  void require_size(const TextFile& file, std::size_t count, const char* form) const;
  std::int64_t whole(const TextFile& file, std::size_t i, const char* what, std::int64_t least,
                     std::int64_t most) const;
  /// Between semicolons it may have a decimal comma.
  double real(const TextFile& file, std::size_t i) const;

 private:
  std::string_view line_;
  char separator_ = ' ';
  std::vector<std::string_view> fields_;
};

/// Removes a title, which is a few lines of text with any comments and blank lines, and returns how many lines went.
std::int64_t take_title(std::string_view& head);

/// Likewise from a file that has not been read from.
void skip_title(TextFile& file);

/// The first `count` lines after the title that have any fields, or all if there are fewer.
std::vector<Fields> first_lines(std::string_view head, std::size_t count);

}  // namespace sparsemark::detail
