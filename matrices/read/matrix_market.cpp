#include "matrices/read/matrix_market.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "matrices/errors.hpp"
#include "matrices/support/limits.hpp"
#include "matrices/support/parallel.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail {
namespace {

struct Banner {
  bool vector = false;
  bool array = false;
  bool pattern = false;
  Symmetry symmetry = Symmetry::general;
};

Banner parse_banner(const TextFile& file, std::string_view line) {
  if (line.empty()) file.fail(1, "no Matrix Market banner: the file is empty");
  if (!is_market_banner(line)) {
    file.fail(file.line(),
              "no Matrix Market banner: expected a line like "
              "'%%MatrixMarket matrix coordinate real general', found " +
                  excerpt(line) +
                  "; nor is this another format that sparsemark knows (FILE:format=triplets reads bare entries)");
  }
  const std::string lower = lower_case(line);
  const auto words = split_words(lower);
  const auto keyword = [&](std::size_t position, const char* what, const std::vector<std::string_view>& valid) {
    if (position < words.size() && std::count(valid.begin(), valid.end(), words[position]) > 0) return words[position];
    file.fail(file.line(),
              fmt::format("the banner's {} is {}; expected one of {}", what,
                          position < words.size() ? excerpt(words[position]) : "missing", fmt::join(valid, ", ")));
  };

  Banner banner;
  banner.vector = keyword(1, "object", {"matrix", "vector"}) == "vector";
  banner.array = keyword(2, "format", {"coordinate", "array"}) == "array";
  const auto field = keyword(3, "field", {"real", "double", "integer", "unsigned-integer", "pattern", "complex"});
  const auto symmetry = keyword(4, "symmetry", {"general", "symmetric", "skew-symmetric", "hermitian"});
  if (field == "complex") throw UnsupportedInput(file.place(file.line()) + ": complex matrices are not supported");
  banner.pattern = field == "pattern";
  if (symmetry != "general") banner.symmetry = symmetry == "skew-symmetric" ? Symmetry::skew : Symmetry::symmetric;
  if (banner.array && banner.pattern) file.fail(file.line(), "an array cannot be a pattern");
  if (banner.vector && symmetry != "general") file.fail(file.line(), "a vector's symmetry must be general");
  return banner;
}

/// Doubles, so that an absurd size is reported as it was written instead of overflowing.
struct Sizes {
  double rows;
  double cols;
  double entries;
};

Sizes read_sizes(TextFile& file, const Banner& banner, AmgxOptions& amgx) {
  auto line = file.next_line();
  for (; !line.empty() && line.front() == '%'; line = file.next_line()) amgx.parse(line);
  const auto form = fmt::format("{}{}", banner.vector ? "LENGTH" : "ROWS COLUMNS", banner.array ? "" : " ENTRIES");
  if (line.empty()) file.fail(file.line(), "the file ends before its size line, " + form);

  const auto words = split_words(line.substr(0, line.find('%')));
  std::vector<double> numbers;
  for (const auto word : words) {
    const auto number = parse_real(word);
    if (number && *number >= 0 && (parse_whole(word) || *number >= 0x1p63)) numbers.push_back(*number);
  }
  if (numbers.size() != words.size() || words.size() != split_words(form).size()) {
    file.fail(file.line(),
              fmt::format("expected the size line, {}, as whole numbers from 0 up; found {}", form, excerpt(line)));
  }

  Sizes sizes{numbers[0], banner.vector ? 1 : numbers[1], numbers.back()};
  if (banner.symmetry != Symmetry::general && sizes.rows != sizes.cols) {
    file.fail(file.line(),
              fmt::format("a {} x {} matrix cannot be symmetric or skew-symmetric", sizes.rows, sizes.cols));
  }
  if (banner.array) {
    const double diagonal = banner.symmetry == Symmetry::skew ? -sizes.rows : sizes.rows;
    const double all = sizes.rows * sizes.cols;
    sizes.entries = banner.symmetry == Symmetry::general ? all : (all + diagonal) / 2;
  }
  return sizes;
}

}  // namespace

bool is_market_banner(std::string_view line) {
  const auto words = split_words(line.substr(0, 32));
  const auto first = words.empty() ? "" : lower_case(words[0]);
  return first == "%%matrixmarket" || first == "%matrixmarket";
}

MarketHeader read_market_header(TextFile& file, std::string_view banner) {
  const Banner kind = parse_banner(file, banner);
  MarketHeader header;
  const Sizes sizes = read_sizes(file, kind, header.amgx);
  header.indices = kind.array ? 0 : kind.vector ? 1 : 2;
  header.has_values = !kind.pattern;
  header.symmetry = kind.symmetry;
  header.size_line = file.line();
  file.require_length(file.line(), sizes.entries, 2 * (header.indices + (header.has_values ? 1 : 0)));
  const double stored = sizes.entries * (kind.symmetry == Symmetry::general ? 1 : 2);
  require_room(file.place(file.line()), sizes.rows, sizes.cols, stored, assembled_entry_bytes);
  header.rows = static_cast<std::int32_t>(sizes.rows);
  header.cols = static_cast<std::int32_t>(sizes.cols);
  header.entries = static_cast<std::int64_t>(sizes.entries);
  return header;
}

namespace {

using NextBlock = std::function<std::string()>;

/// A few blocks for each thread: the text is never held whole.
std::vector<std::string> read_round(const NextBlock& next_block) {
  const std::size_t count = std::clamp(2 * thread_count(), 8, 64);
  std::vector<std::string> round;
  while (round.size() < count) {
    auto text = next_block();
    if (text.empty()) break;
    round.push_back(std::move(text));
  }
  return round;
}

/// Parses `round` and replaces it with the next one, which one thread reads and decompresses meanwhile.
std::vector<ParsedBlock> parse_round(std::vector<std::string>& round, const NextBlock& next_block,
                                     const MarketHeader& header) {
  const auto texts = std::exchange(round, {});
  std::vector<ParsedBlock> blocks(texts.size());
  for_each_task(texts.size() + 1, [&](std::int64_t task) {
    if (task == 0) {
      round = read_round(next_block);
    } else {
      blocks[task - 1] = parse_market_block(texts[task - 1], header);
    }
  });
  return blocks;
}

}  // namespace

Variables read_matrix_market(TextFile& file, std::string_view first_line) {
  const MarketHeader header = read_market_header(file, first_line);
  std::vector<EntryBatch> batches;
  std::int64_t line = header.size_line;
  std::int64_t found = 0;
  AmgxBody amgx(file, header.entries);
  const NextBlock next_block = [&] { return header.amgx.has_appendix() ? amgx.next_block() : file.next_block(); };
  for (auto round = read_round(next_block); !round.empty();) {
    auto blocks = parse_round(round, next_block, header);
    std::vector<std::int64_t> firsts;
    for (const auto& block : blocks) {
      line += block.lines;
      if (!block.error.empty()) file.fail(line, block.error);
      firsts.push_back(found);
      found += block.entries.size();
    }
    if (found > header.entries) continue;  // The surplus is counted for the message, and not kept.

    const auto held = batches.size();
    batches.resize(held + blocks.size());
    for_each_task(blocks.size(), [&](std::int64_t b) {
      complete_market_entries(blocks[b].entries, firsts[b], header);
      batches[held + b] = EntryBatch(blocks[b].entries, header.rows);
    });
  }
  if (found != header.entries) {
    file.fail(header.size_line, fmt::format("{} entries declared, {} found", header.entries, found));
  }
  auto appendix = header.amgx.has_appendix() ? amgx.read_appendix(header.amgx, header.rows, header.cols, line)
                                             : AmgxBody::Appendix();
  if (header.amgx.diagonal) batches.emplace_back(appendix.diagonal, header.rows);

  Variables variables;
  variables.push_back(loaded_variable("A", assemble(header.rows, header.cols, std::move(batches))));
  if (header.amgx.rhs) variables.push_back(dense_variable("b", header.rows, 1, std::move(appendix.rhs), false));
  if (header.amgx.solution)
    variables.push_back(dense_variable("x", header.cols, 1, std::move(appendix.solution), false));
  return variables;
}

}  // namespace sparsemark::detail
