#include "matrices/read/amgx.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "matrices/read/fields.hpp"
#include "matrices/support/limits.hpp"

namespace sparsemark::detail {

void AmgxOptions::parse(std::string_view comment) {
  const std::string lower = lower_case(comment);
  const auto words = split_words(lower);
  if (words.empty() || (words[0] != "%%amgx" && words[0] != "%%nvamg")) return;
  for (const auto word : words) {
    diagonal = diagonal || word == "diagonal";
    rhs = rhs || word == "rhs";
    solution = solution || word == "solution";
    from_zero = from_zero || word == "base0";
    block = parse_whole(word).value_or(block);
  }
}

bool declares_amgx_rhs(std::string_view head) {
  AmgxOptions options;
  auto rest = head;
  for (auto lines = take_title(rest); lines > 0; --lines) options.parse(take_line(head));
  return options.rhs;
}

std::string AmgxBody::next_block() {
  if (entries_left_ == 0) return {};
  std::string block = file_.next_block();
  std::string_view rest = block;
  while (entries_left_ > 0 && !rest.empty()) {
    if (const auto line = trimmed(take_line(rest)); !line.empty() && line[0] != '%') --entries_left_;
  }
  after_entries_ = rest;
  block.resize(block.size() - rest.size());
  return block;
}

AmgxBody::Appendix AmgxBody::read_appendix(const AmgxOptions& options, std::int64_t rows, std::int64_t cols,
                                           std::int64_t line) {
  const auto block = options.block;
  if (options.diagonal && (rows != cols || block < 1 || block > max_dimension || rows % block != 0)) {
    file_.fail(line, fmt::format("a {} x {} matrix has no diagonal of blocks of {}", rows, cols, block));
  }
  const auto diagonal = options.diagonal ? rows * block : 0;
  require_room(file_.place(line), rows, cols, diagonal, assembled_entry_bytes);
  const std::size_t bare = diagonal + (options.rhs ? rows : 0) + (options.solution ? cols : 0);
  const std::size_t with_lengths = bare + (options.rhs ? 1 : 0) + (options.solution ? 1 : 0);

  const auto first_line = line + 1;
  HostArray<double> numbers;
  if (after_entries_.empty()) after_entries_ = file_.next_block();
  for (; !after_entries_.empty(); after_entries_ = file_.next_block()) {
    for (std::string_view rest = after_entries_; !rest.empty();) {
      ++line;
      auto text = take_line(rest);
      for (const auto word : split_words(text.substr(0, text.find('%')))) {
        const auto number = parse_real(word);
        if (!number) file_.fail(line, why_not_real(word));
        if (numbers.size() == with_lengths)
          file_.fail(line, excerpt(word) + " follows all that AmgX's comment declares");
        numbers.push_back(*number);
      }
    }
  }
  if (numbers.size() != bare && numbers.size() != with_lengths) {
    file_.fail(line,
               fmt::format("AmgX's comment calls for {} numbers after the entries, found {}", bare, numbers.size()));
  }

  Appendix appendix;
  auto next = numbers.begin();
  for (std::int64_t k = 0; k < diagonal; ++k) {
    const auto row = k / block, column = row - row % block + k % block;
    appendix.diagonal.push_back({static_cast<std::int32_t>(row), static_cast<std::int32_t>(column), *next++});
  }
  const auto take = [&](std::int64_t length) {
    if (numbers.size() != bare && *next++ != length) {
      file_.fail(first_line, fmt::format("a vector after the entries has the length {}, not {}", next[-1], length));
    }
    next += length;
    return HostArray<double>(next - length, next);
  };
  if (options.rhs) appendix.rhs = take(rows);
  if (options.solution) appendix.solution = take(cols);
  return appendix;
}

}  // namespace sparsemark::detail
