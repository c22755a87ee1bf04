#include "matrices/read/matrix_market.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "matrices/errors.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail {
namespace {

/// Reads entry lines. Ordinary numbers go straight through from_chars, so that each byte is looked at once; only a
/// word that it does not take whole goes to the forgiving parsers. Throws InputError with the bare cause.
class EntryParser {
 public:
  EntryParser(std::string_view text, const MarketHeader& header)
      : at_(text.data()), end_(text.data() + text.size()), header_(header) {}

  bool done() const { return at_ == end_; }

  void parse_line(std::vector<Entry>& entries) {
    line_ = at_;
    if (more_on_line()) entries.push_back(entry());
    if (more_on_line()) fail_field_count();
    at_ = std::find_if(at_, end_, is_line_end);
    if (at_ != end_ && *at_++ == '\r' && at_ != end_ && *at_ == '\n') ++at_;
  }

 private:
  Entry entry() {
    Entry entry{0, 0, 1};
    if (header_.indices > 0) entry.row = index("row", header_.rows);
    if (header_.indices > 1) entry.column = index("column", header_.cols);
    if (header_.has_values) entry.value = value();
    if (header_.symmetry == Symmetry::skew && header_.indices > 0 && entry.row == entry.column && entry.value != 0) {
      throw InputError("a skew-symmetric matrix cannot have a nonzero on its diagonal");
    }
    return entry;
  }

  std::int32_t index(const char* what, std::int32_t count) {
    const std::int32_t first = header_.amgx.from_zero ? 0 : 1, last = count - 1 + first;
    if (std::int32_t plain = 0; read_plain(plain, [&] { return plain >= first && plain <= last; }))
      return plain - first;
    const auto word = take_word();
    const auto number = parse_whole(word);
    if (!number || *number < first || *number > last) throw InputError(why_not_whole(what, word, first, last));
    return static_cast<std::int32_t>(*number - first);
  }

  double value() {
    if (double plain = 0; read_plain(plain, [&] { return std::isfinite(plain); })) return plain;
    const auto word = take_word();
    const auto number = parse_real(word);
    if (!number) throw InputError(why_not_real(word));
    return *number;
  }

  template <class Number, class Valid>
  bool read_plain(Number& number, const Valid& valid) {
    if (!more_on_line()) fail_field_count();
    const auto result = std::from_chars(at_, end_, number);
    if (result.ec != std::errc{} || !ends_word(result.ptr) || !valid()) return false;
    at_ = result.ptr;
    return true;
  }

  bool ends_word(const char* at) const { return at == end_ || is_blank(*at) || is_line_end(*at); }

  std::string_view take_word() {
    const char* begin = at_;
    while (!ends_word(at_)) ++at_;
    return {begin, static_cast<std::size_t>(at_ - begin)};
  }

  /// Skips blanks, and says whether anything but a comment follows.
  bool more_on_line() {
    while (at_ != end_ && is_blank(*at_)) ++at_;
    return at_ != end_ && !is_line_end(*at_) && *at_ != '%';
  }

  [[noreturn]] void fail_field_count() const {
    std::string_view rest(line_, end_ - line_);
    const auto form = fmt::format("{}{}{}", header_.indices > 0 ? "ROW " : "", header_.indices > 1 ? "COLUMN " : "",
                                  header_.has_values ? "VALUE" : "");
    throw InputError(
        fmt::format("the banner calls for lines of {}, found {}", trimmed(form), excerpt(trimmed(take_line(rest)))));
  }

  const char* at_;
  const char* end_;
  const char* line_ = nullptr;
  const MarketHeader& header_;
};

/// An array lists its columns in turn: whole, from the diagonal down (symmetric), or from below it (skew).
void place_array_values(std::vector<Entry>& entries, std::int64_t first, const MarketHeader& header) {
  const auto top = [&](std::int64_t column) {
    return header.symmetry == Symmetry::general ? 0 : column + (header.symmetry == Symmetry::skew ? 1 : 0);
  };
  std::int64_t column = header.symmetry == Symmetry::general ? first / header.rows : 0;
  std::int64_t down = first - column * header.rows;
  for (auto& entry : entries) {
    while (down >= header.rows - top(column)) down -= header.rows - top(column++);
    entry.row = static_cast<std::int32_t>(top(column) + down++);
    entry.column = static_cast<std::int32_t>(column);
  }
}

}  // namespace

ParsedBlock parse_market_block(std::string_view text, const MarketHeader& header) {
  ParsedBlock block;
  block.entries.reserve(text.size() / 12);
  try {
    for (EntryParser parser(text, header); !parser.done(); parser.parse_line(block.entries)) ++block.lines;
  } catch (const InputError& error) {
    block.error = error.what();
  }
  return block;
}

void complete_market_entries(std::vector<Entry>& entries, std::int64_t first, const MarketHeader& header) {
  if (entries.empty()) return;
  if (header.indices == 0) place_array_values(entries, first, header);
  add_mirror_entries(entries, header.symmetry);
}

}  // namespace sparsemark::detail
