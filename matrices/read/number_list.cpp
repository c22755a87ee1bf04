#include "matrices/read/number_list.hpp"

#include "matrices/read/fields.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail {

std::string_view without_comment(std::string_view line) {
  line = line.substr(0, line.find('%'));
  return line.substr(0, line.find('#'));
}

std::string_view NumberList::next_word() {
  auto word = take_word(rest_of_line_);
  while (word.empty()) {
    const auto line = file_.next_line();
    if (line.empty()) return {};
    rest_of_line_ = without_comment(line);
    word = take_word(rest_of_line_);
  }
  // "1, 5" is two numbers. "1,5" may be one, so it stays a word, to be refused.
  if (word.size() > 1 && word.back() == ',') word.remove_suffix(1);
  return word;
}

double NumberList::real(std::string_view word) const {
  const auto number = parse_real(word);
  if (!number) file_.fail(file_.line(), why_not_real(word));
  return *number;
}

HostArray<double> read_number_list(TextFile& file) {
  HostArray<double> numbers;
  skip_title(file);
  NumberList list(file);
  Fields fields;
  for (auto word = list.next_word(); !word.empty(); word = list.next_word()) {
    if (word.front() == ',' && (word.size() == 1 || word.find('.') != std::string_view::npos)) word.remove_prefix(1);
    fields.split(word);
    // "1,5" may be one number with a decimal comma. "1.5,2" and "1,5,2" cannot be.
    if (fields.size() == 2 && word.find_first_of(".;|") == std::string_view::npos) list.real(word);
    for (std::size_t i = 0; i < fields.size(); ++i) numbers.push_back(fields.real(file, i));
  }
  if (numbers.empty()) file.fail(file.line(), "the file holds no numbers");
  return numbers;
}

}  // namespace sparsemark::detail
