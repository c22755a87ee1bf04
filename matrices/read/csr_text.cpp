#include "matrices/read/formats.hpp"

#include <fmt/format.h>

#include <limits>
#include <utility>

#include "matrices/read/compressed_lines.hpp"
#include "matrices/read/fields.hpp"
#include "matrices/read/number_list.hpp"
#include "matrices/support/limits.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail {
namespace {

class CsrFields {
 public:
  explicit CsrFields(TextFile& file) : file_(file), list_(file) {}

  double real() { return list_.real(word("value")); }

  std::int64_t whole(const char* what, std::int64_t least, std::int64_t most) {
    const auto text = word(what);
    const auto number = parse_whole(text);
    if (!number || *number < least || *number > most) fail(why_not_whole(what, text, least, most));
    return *number;
  }

  void require_end() {
    if (const auto text = list_.next_word(); !text.empty()) fail(excerpt(text) + " follows the last column index");
  }

 private:
  std::string_view word(const char* what) {
    const auto text = list_.next_word();
    if (text.empty()) fail(fmt::format("the file ends where a {} is due", what));
    return text;
  }

  /// An edge list starts with two numbers too, so the message says what the file was taken for.
  [[noreturn]] void fail(const std::string& cause) const {
    file_.fail(file_.line(),
               cause +
                   " (read as CSR text: n nnz, values, row pointers, column indices, from 0; "
                   "a METIS graph's name must end in .graph, and FILE:format=triplets reads an edge list)");
  }

  TextFile& file_;
  NumberList list_;
};

}  // namespace

bool looks_like_csr_text(std::string_view head) {
  take_title(head);
  while (!head.empty()) {
    auto line = without_comment(take_line(head));
    auto first = take_word(line);
    if (first.empty()) continue;
    if (first.back() == ',') first.remove_suffix(1);
    return parse_whole(first) && parse_whole(trimmed(line));
  }
  return false;
}

bool is_whole_csr_text(std::string_view head) {
  take_title(head);
  std::vector<std::string_view> words;
  while (!head.empty()) {
    for (const auto word : split_words(without_comment(take_line(head)))) words.push_back(word);
  }
  const auto at = [&](std::size_t i) {
    return i < words.size() ? parse_whole(words[i].substr(0, words[i].find_last_not_of(',') + 1)).value_or(-1) : -1;
  };
  const std::int64_t count = words.size(), n = at(0), entries = at(1);
  return n > 0 && n < count && entries >= 0 && entries < count && count == 3 + n + 2 * entries &&
         at(2 + entries) == 0 && at(2 + entries + n) == entries;
}

HostMatrix read_csr_text(TextFile& file) {
  skip_title(file);
  constexpr auto any = std::numeric_limits<std::int64_t>::max();
  CsrFields fields(file);
  const auto n = fields.whole("row count", 0, any);
  const auto entries = fields.whole("count of entries", 0, any);
  file.require_length(file.line(), entries, 4);
  require_room(file.place(file.line()), n, n, entries, assembled_entry_bytes);

  CompressedLines lines;
  for (std::int64_t k = 0; k < entries; ++k) lines.values.push_back(fields.real());
  for (std::int64_t row = 0, pointer = 0; row <= n; ++row) {
    pointer = fields.whole("row pointer", row == n ? entries : pointer, row == 0 ? 0 : entries);
    lines.starts.push_back(pointer);
  }
  for (std::int64_t k = 0; k < entries; ++k) lines.indices.push_back(fields.whole("column index", 0, n - 1));
  fields.require_end();
  return assemble_lines(n, n, std::move(lines), Symmetry::general);
}

}  // namespace sparsemark::detail
