#include "matrices/read/foam.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "matrices/errors.hpp"
#include "matrices/support/limits.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail {
namespace {

constexpr bool is_mark(char c) { return c == '(' || c == ')' || c == '{' || c == '}' || c == ';'; }
constexpr bool is_space(char c) { return is_blank(c) || is_line_end(c); }

bool starts_comment(std::string_view text) {
  return text.size() > 1 && text[0] == '/' && (text[1] == '/' || text[1] == '*');
}

std::size_t token_length(std::string_view text) {
  std::size_t length = 1;
  if (text[0] == '"') {
    while (length < text.size() && text[length] != '"' && !is_line_end(text[length])) ++length;
    return length + (text.substr(length, 1) == "\"" ? 1 : 0);
  }
  const auto ends_word = [&](std::size_t at) {
    return is_space(text[at]) || is_mark(text[at]) || text[at] == '"' || starts_comment(text.substr(at));
  };
  while (!is_mark(text[0]) && length < text.size() && !ends_word(length)) ++length;
  return length;
}

}  // namespace

FoamTokens::FoamTokens(TextFile& file) : file_(file) {
  const std::size_t without_byte_order_mark = file.head().size();
  if (has_more()) rest_.remove_prefix(rest_.size() - without_byte_order_mark);
}

bool FoamTokens::has_more() {
  if (rest_.empty()) rest_ = block_ = file_.next_block();
  return !rest_.empty();
}

void FoamTokens::skip(std::size_t count) {
  for (; count > 0 && !rest_.empty(); --count, rest_.remove_prefix(1)) {
    if (is_line_end(rest_[0]) && rest_.substr(0, 2) != "\r\n") ++line_;
  }
}

void FoamTokens::skip_comment() {
  if (rest_[1] == '/') return skip(rest_.find_first_of("\r\n"));
  token_line_ = line_;
  for (skip(2); rest_.find("*/") == std::string_view::npos;) {
    skip(rest_.size());
    if (!has_more()) fail("a comment is never closed");
  }
  skip(rest_.find("*/") + 2);
}

std::string_view FoamTokens::next() {
  while (has_more()) {
    if (is_space(rest_[0])) {
      skip(1);
    } else if (starts_comment(rest_)) {
      skip_comment();
    } else {
      token_line_ = line_;
      const auto token = rest_.substr(0, token_length(rest_));
      rest_.remove_prefix(token.size());
      return token;
    }
  }
  return {};
}

bool FoamTokens::raw(unsigned char* into, std::size_t count) {
  while (count > 0 && has_more()) {
    const std::size_t taken = std::min(count, rest_.size());
    into = std::copy_n(rest_.begin(), taken, into);
    rest_.remove_prefix(taken);
    count -= taken;
  }
  return count == 0;
}

namespace {

constexpr std::int64_t last_cell = max_dimension - 1;

struct Encoding {
  bool binary = false;
  bool big_endian = false;
  int label_bytes = 4;
};

Encoding read_header(FoamTokens& tokens) {
  if (lower_case(tokens.next()) != "foamfile" || tokens.next() != "{") {
    tokens.fail("an OpenFOAM file starts with 'FoamFile {'");
  }
  Encoding encoding;
  for (auto key = lower_case(tokens.next()); key != "}"; key = lower_case(tokens.next())) {
    if (key == ";") continue;
    std::string value;
    for (auto word = tokens.next(); word != ";"; word = tokens.next()) {
      if (word.empty() || word == "}") tokens.fail("an entry of the FoamFile header has no ';'");
      value += lower_case(word);
    }
    const auto says = [&](const char* part) { return value.find(part) != std::string::npos; };
    if (key == "class" && !says("labellist")) {
      tokens.fail(fmt::format("its class is {}, not labelList; reconstruct a collated case first", excerpt(value)));
    } else if (key == "format") {
      if (!says("ascii") && !says("binary")) tokens.fail("the format " + excerpt(value) + " is not ascii or binary");
      encoding.binary = says("binary");
    } else if (key == "arch") {
      if (says("label=") && !says("label=32") && !says("label=64")) tokens.fail("a label has 32 or 64 bits");
      encoding.big_endian = says("msb");
      encoding.label_bytes = says("label=64") ? 8 : 4;
    }
  }
  return encoding;
}

std::int32_t whole(const FoamTokens& tokens, const char* what, std::string_view word, std::int64_t least) {
  if (word.empty()) tokens.fail(fmt::format("the file ends where a {} is due", what));
  const auto number = parse_whole(word);
  if (!number || *number < least || *number > last_cell) tokens.fail(why_not_whole(what, word, least, last_cell));
  return static_cast<std::int32_t>(*number);
}

Labels read_binary(FoamTokens& tokens, const Encoding& encoding, std::int32_t count, std::int32_t least) {
  const int size = encoding.label_bytes;
  const auto as_read =
      fmt::format("{} binary labels of {} bits, {}", count, 8 * size, encoding.big_endian ? "MSB" : "LSB");
  Labels labels;
  unsigned char bytes[8];
  for (std::int32_t i = 0; i < count; ++i) {
    if (!tokens.raw(bytes, size)) tokens.fail("the file ends within its " + as_read);
    std::uint64_t bits = 0;
    for (int b = 0; b < size; ++b) bits = bits << 8 | bytes[encoding.big_endian ? b : size - 1 - b];
    const std::int64_t label = size == 4 ? static_cast<std::int32_t>(bits) : static_cast<std::int64_t>(bits);
    if (label < least || label > last_cell) {
      tokens.fail(fmt::format("face {} has the cell {} (read as {})", i, label, as_read));
    }
    labels.push_back(static_cast<std::int32_t>(label));
  }
  if (!tokens.raw(bytes, 1) || bytes[0] != ')') tokens.fail("no ')' follows its " + as_read + "; check its 'arch'");
  return labels;
}

/// `N(a b c)`, `N{a}` or `(a b c)`.
Labels read_list(FoamTokens& tokens, const Encoding& encoding, std::int32_t least) {
  auto word = tokens.next();
  if (word == "List<label>") word = tokens.next();
  std::optional<std::int32_t> count;
  if (word != "(") {
    count = whole(tokens, "count of faces", word, 0);
    if (assembled_entry_bytes * *count > memory_bytes()) {
      throw UnsupportedInput(fmt::format("{}: {} faces do not fit in memory", tokens.place(), *count));
    }
    word = tokens.next();
    if (word.empty() && count == 0) return {};  // A binary file has no brackets round an empty list.
    if (word == "{") {
      Labels labels(*count, whole(tokens, "cell", tokens.next(), least));
      if (tokens.next() != "}") tokens.fail("a uniform list has one value, and then '}'");
      return labels;
    }
    if (word != "(") tokens.fail("'(' should follow the count of faces");
    if (encoding.binary) return read_binary(tokens, encoding, *count, least);
  }
  Labels labels;
  while ((word = tokens.next()) != ")") labels.push_back(whole(tokens, "cell", word, least));
  if (count && labels.size() != static_cast<std::size_t>(*count)) {
    tokens.fail(fmt::format("{} faces declared, but {} listed", *count, labels.size()));
  }
  return labels;
}

}  // namespace

Labels read_foam_labels(TextFile& file, std::int32_t least) {
  FoamTokens tokens(file);
  Labels labels = read_list(tokens, read_header(tokens), least);
  for (auto word = tokens.next(); !word.empty(); word = tokens.next()) {
    if (word != ";") tokens.fail(excerpt(word) + " follows the list");
  }
  return labels;
}

}  // namespace sparsemark::detail
