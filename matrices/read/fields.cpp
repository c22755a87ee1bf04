#include "matrices/read/fields.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "matrices/read/number_list.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail {
namespace {

constexpr auto npos = std::string_view::npos;

char separator_of(std::string_view line) {
  if (line.find(';') != npos) return ';';
  if (line.find('|') != npos) return '|';
  const auto comma = line.find(',');
  if (comma == npos) return ' ';
  // "1 2 3,5" has a decimal comma, to be refused as one.
  const auto before = trimmed(line.substr(0, comma));
  return std::any_of(before.begin(), before.end(), is_blank) && parse_real(split_words(before)[0]) ? ' ' : ',';
}

std::string_view unquoted(std::string_view field) {
  const bool quoted = field.size() > 1 && field.front() == '"' && field.back() == '"';
  return quoted ? trimmed(field.substr(1, field.size() - 2)) : field;
}

/// Whether a field is meant as a number, good or bad.
bool is_numeric(std::string_view field) {
  const auto word = lower_case(field.substr(std::min(field.find_first_not_of("+-."), field.size())));
  return word == "nan" || word == "inf" || word == "infinity" || word == "na" ||
         (!word.empty() && word[0] >= '0' && word[0] <= '9');
}

}  // namespace

void Fields::split(std::string_view line) {
  line_ = line = trimmed(without_comment(line));
  separator_ = separator_of(line);
  fields_.clear();
  while (!line.empty()) {
    if (separator_ == ' ') {
      fields_.push_back(unquoted(take_word(line)));
    } else {
      const auto end = std::min(line.find(separator_), line.size());
      fields_.push_back(unquoted(trimmed(line.substr(0, end))));
      line.remove_prefix(std::min(end + 1, line.size()));
    }
  }
  while (!fields_.empty() && fields_.back().empty()) fields_.pop_back();
}

bool Fields::next(TextFile& file) {
  while (const auto text = file.next_raw_line()) {
    split(*text);
    if (!empty()) return true;
  }
  return false;
}

bool Fields::starts_with_wholes(std::size_t count) const {
  return size() >= count &&
         std::all_of(fields_.begin(), fields_.begin() + count, [](auto field) { return parse_whole(field); });
}

bool Fields::is_text() const {
  if (starts_with_wholes(2)) return false;
  std::size_t words = 0, numbers = 0;
  for (const auto field : fields_) {
    for (const auto word : split_words(field)) ++(is_numeric(word) ? numbers : words);
  }
  return words > 1 || (words == 1 && (numbers == 0 || (fields_[0].size() > 2 && !is_numeric(fields_[0]))));
}

void Fields::require_size(const TextFile& file, std::size_t count, const char* form) const {
  if (size() != count) file.fail(file.line(), fmt::format("expected a line of {}, found {}", form, excerpt(line_)));
}

std::int64_t Fields::whole(const TextFile& file, std::size_t i, const char* what, std::int64_t least,
                           std::int64_t most) const {
  const auto number = parse_whole(fields_[i]);
  if (!number || *number < least || *number > most)
    file.fail(file.line(), why_not_whole(what, fields_[i], least, most));
  return *number;
}

double Fields::real(const TextFile& file, std::size_t i) const {
  auto number = parse_real(fields_[i]);
  if (!number && separator_ == ';') {
    std::string text(fields_[i]);
    std::replace(text.begin(), text.end(), ',', '.');
    number = parse_real(text);
  }
  if (!number) file.fail(file.line(), why_not_real(fields_[i]));
  return *number;
}

std::int64_t take_title(std::string_view& head) {
  constexpr int most_text_lines = 6;
  std::int64_t lines = 0;
  int text_lines = 0;
  for (auto rest = head; !rest.empty(); head = rest, ++lines) {
    const Fields fields(take_line(rest));
    if (!fields.empty() && (!fields.is_text() || ++text_lines > most_text_lines)) break;
  }
  return lines;
}

void skip_title(TextFile& file) {
  auto head = file.head();
  for (auto lines = take_title(head); lines > 0; --lines) file.next_raw_line();
}

std::vector<Fields> first_lines(std::string_view head, std::size_t count) {
  take_title(head);
  std::vector<Fields> lines;
  while (!head.empty() && lines.size() < count) {
    if (Fields fields(take_line(head)); !fields.empty()) lines.push_back(std::move(fields));
  }
  return lines;
}

}  // namespace sparsemark::detail
