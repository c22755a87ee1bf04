#include "matrices/collection/index.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <limits>

#include "matrices/collection/names.hpp"
#include "matrices/generate/options.hpp"
#include "matrices/read/text_file.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail {
namespace {

/// Group, name, rows, columns, nonzeros, real, binary, 2-D or 3-D, positive definite, symmetry of the pattern and of
/// the values, kind, entries. The nonzeros leave out explicit zeros; the entries and the file include them.
IndexEntry parse_entry(const TextFile& file, std::string_view line) {
  const auto columns = split_at(line, ',');
  if (columns.size() != 13) file.fail(file.line(), fmt::format("expected 13 columns, found {}", columns.size()));
  const auto word = [&](int column) {
    if (!is_index_word(columns[column])) file.fail(file.line(), excerpt(columns[column]) + " is no group or name");
    return columns[column];
  };
  const auto whole = [&](int column, const char* what, std::int64_t most = std::numeric_limits<std::int64_t>::max()) {
    const auto number = parse_whole(columns[column]).value_or(-1);
    if (number < 0 || number > most) file.fail(file.line(), why_not_whole(what, columns[column], 0, most));
    return number;
  };
  IndexEntry entry;
  entry.group = word(0);
  entry.name = word(1);
  entry.rows = whole(2, "row count");
  entry.cols = whole(3, "column count");
  entry.entries = whole(12, "count of entries");
  entry.real = whole(5, "real flag", 1) == 1;
  entry.spd = entry.real && parse_whole(columns[8]) == 1;
  entry.kind = columns[11];
  return entry;
}

}  // namespace

bool is_index_word(std::string_view word) {
  return !word.empty() && std::all_of(word.begin(), word.end(), [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '-';
  });
}

std::vector<IndexEntry> read_index(TextFile& file) {
  const auto first = file.next_line();
  const auto count = parse_whole(first);
  if (!count) file.fail(file.line(), "expected the collection's count of matrices, found " + excerpt(first));
  file.next_line();  // The date.
  std::vector<IndexEntry> index;
  for (auto line = file.next_line(); !line.empty(); line = file.next_line()) index.push_back(parse_entry(file, line));
  if (static_cast<std::int64_t>(index.size()) != *count) {
    file.fail(1, fmt::format("{} matrices declared, {} found", *count, index.size()));
  }
  return index;
}

namespace {

struct Range {
  Range(const Options& options, const std::string& what)
      : least(options.whole("min-" + what, 0, 0, any)), most(options.whole("max-" + what, any, 0, any)) {}
  bool holds(std::int64_t count) const { return least <= count && count <= most; }

  static constexpr std::int64_t any = std::numeric_limits<std::int64_t>::max();
  std::int64_t least;
  std::int64_t most;
};

}  // namespace

std::vector<IndexEntry> filter_index(const std::string& spec, std::string_view options) {
  const Options given(
      spec, options,
      {"group", "name", "kind", "spd", "min-rows", "max-rows", "min-cols", "max-cols", "min-entries", "max-entries"});
  const auto group = given.text("group"), name = given.text("name"), kind = given.text("kind");
  const auto spd = given.choice("spd", {"any", "yes", "no"});
  const Range rows(given, "rows"), cols(given, "cols"), entries(given, "entries");
  const auto has_part = [](const std::string& text, const std::string& part) {
    return lower_case(text).find(part) != std::string::npos;
  };

  std::vector<IndexEntry> matches;
  for (const auto& entry : load_index(spec)) {
    if ((group.empty() || lower_case(entry.group) == group) && has_part(entry.name, name) &&
        has_part(entry.kind, kind) && (spd == "any" || entry.spd == (spd == "yes")) && rows.holds(entry.rows) &&
        cols.holds(entry.cols) && entries.holds(entry.entries)) {
      matches.push_back(entry);
    }
  }
  return matches;
}

}  // namespace sparsemark::detail
