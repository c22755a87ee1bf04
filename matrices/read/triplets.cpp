// Triplets and edge lists. Neither has a standard, so the size line and the first index are inferred, and a file
// that allows two readings is refused with the option that chooses.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "matrices/read/entry_list.hpp"
#include "matrices/read/fields.hpp"
#include "matrices/read/formats.hpp"
#include "matrices/support/limits.hpp"

namespace sparsemark::detail {
namespace {

/// Which field of a line is which.
struct Layout {
  std::size_t width = 3;
  std::size_t row = 0;
  std::size_t column = 1;
  std::optional<std::size_t> value = 2;
  bool names_value = false;  ///< if so, a line that lacks it is an error, and no edge
};

std::optional<std::size_t> find_name(const Fields& names, std::initializer_list<const char*> spellings) {
  for (const char* spelling : spellings) {
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (lower_case(names[i]) == spelling) return i;
    }
  }
  return std::nullopt;
}

/// Nothing unless the line names a row and a column. A data frame may have others, such as its own index.
std::optional<Layout> named_layout(const Fields& names) {
  const auto row = find_name(names, {"row", "rows", "i", "source", "src", "from", "fromnodeid"});
  const auto column = find_name(names, {"col", "cols", "column", "columns", "j", "target", "dst", "to", "tonodeid"});
  if (!row || !column) return std::nullopt;
  Layout layout{names.size(), *row, *column,
                find_name(names, {"value", "values", "val", "vals", "data", "weight", "v", "x", "w"})};
  layout.names_value = layout.value.has_value();
  if (layout.value) return layout;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i == *row || i == *column || names[i].empty()) continue;
    if (layout.value) return std::nullopt;
    layout.value = i;
  }
  return layout;
}

/// From the names of the columns, or else from the first lines of numbers. The very first may give sizes.
Layout layout_of(std::string_view head) {
  const auto lines = first_lines(head, 5);
  if (lines.empty()) return {};
  const auto width = lines[lines.back().size() == lines[0].size() ? 0 : 1].size();
  auto rest = head;
  for (auto count = take_title(rest) + 2; count > 0; --count) {
    auto line = take_line(head);
    line.remove_prefix(std::min(line.find_first_not_of("#% \t"), line.size()));
    const auto layout = named_layout(Fields(line));
    if (layout && (layout->width == width || (layout->names_value && layout->width == width + 1))) return *layout;
  }
  return width == 2 ? Layout{2, 0, 1, std::nullopt} : Layout{};
}

/// From a comment of SNAP's: `# Nodes: 7 Edges: 22`.
std::optional<std::int64_t> declared_nodes(std::string_view head) {
  auto rest = head;
  take_title(rest);
  const auto title = lower_case(head.substr(0, head.size() - rest.size()));
  const auto at = title.find("nodes:");
  if (at == std::string::npos) return std::nullopt;
  auto after = std::string_view(title).substr(at + 6);
  auto line = take_line(after);
  return parse_whole(take_word(line));
}

/// The least and greatest of some indices, and the lines that they are on.
struct Range {
  std::int64_t least = max_dimension, most = -1;
  std::int64_t least_line = 1, most_line = 1;

  void add(std::int64_t index, std::int64_t line) {
    if (index < least) least = index, least_line = line;
    if (index > most) most = index, most_line = line;
  }
};

class TripletReader {
 public:
  TripletReader(TextFile& file, const FileSpec& spec)
      : file_(file), spec_(spec), layout_(layout_of(file.head())), nodes_(declared_nodes(file.head())) {}

  HostMatrix read() {
    skip_title(file_);
    Fields fields;
    if (!fields.next(file_)) file_.fail(file_.line(), "the file holds no entries");
    first_line_ = file_.line();
    const std::vector<std::int64_t> first = possible_sizes(fields);
    if (first.empty()) add(entry_of(fields), first_line_);
    for (bool second = true; fields.next(file_); second = false) {
      if (!second || !named_layout(fields)) add(entry_of(fields), file_.line());
    }
    if (!first.empty()) settle_first_line(first);
    if (spec_.rows) sizes_[0] = spec_.rows;
    if (spec_.cols) sizes_[1] = spec_.cols;
    return assemble();
  }

 private:
  Entry entry_of(const Fields& fields) const {
    const char* form = layout_.width > 3 ? "the named columns" : layout_.value ? "ROW COLUMN VALUE" : "ROW COLUMN";
    fields.require_size(file_, layout_.width, form);
    return {static_cast<std::int32_t>(fields.whole(file_, layout_.row, "row", 0, max_dimension)),
            static_cast<std::int32_t>(fields.whole(file_, layout_.column, "column", 0, max_dimension)),
            layout_.value ? fields.real(file_, *layout_.value) : 1};
  }

  void add(Entry entry, std::int64_t line) {
    ranges_[0].add(entry.row, line);
    ranges_[1].add(entry.column, line);
    entries_.add(file_, entry);
  }

  /// The numbers of the first line if they could be sizes, which only the rest of the file can tell.
  std::vector<std::int64_t> possible_sizes(const Fields& fields) {
    std::vector<std::int64_t> numbers;
    for (std::size_t i = 0; i < fields.size(); ++i) numbers.push_back(parse_whole(fields[i]).value_or(-1));
    const bool possible = (numbers.size() == 2 || numbers.size() == 3) && spec_.sizes.value_or(true) &&
                          *std::min_element(numbers.begin(), numbers.end()) >= 0;
    if (spec_.sizes.value_or(false) && !possible) {
      file_.fail(first_line_, "expected the size line, ROWS COLUMNS [ENTRIES], found " + excerpt(fields.line()));
    }
    if (possible && !spec_.sizes && fields.size() == layout_.width) first_entry_ = entry_of(fields);
    return possible ? numbers : std::vector<std::int64_t>();
  }

  /// The line is ROWS COLUMNS ENTRIES, ROWS COLUMNS, N ENTRIES, or an entry.
  void settle_first_line(const std::vector<std::int64_t>& first) {
    const auto count = entries_.size();
    const bool counts = first.back() == count;
    if (first.size() == 2 && !spec_.sizes && spec_.format.empty() && count > 1000 &&
        count * static_cast<double>(layout_.width) == first[0] + 1.0 + 2.0 * first[1]) {
      ambiguous(first_line_, "this could start CSR text or a list of entries", "format=csr", "format=triplets");
    }
    const bool square = first.size() == 2 && counts && ranges_[1].most <= first[0];
    const std::int64_t rows = first[0], cols = square ? rows : first[1];
    if (first_entry_) {
      const bool bounds = count > 0 && ranges_[0].most <= rows && ranges_[1].most <= cols;
      const bool counts_by_chance = counts && (first.size() == 2 || rows <= 1 || cols <= 1);
      if (!bounds && (!counts || counts_by_chance)) return add(*first_entry_, first_line_);
      if (!bounds || !counts) {
        ambiguous(
            first_line_,
            fmt::format("this could be an entry or the sizes ({} entries follow, as far as row {} and column {})",
                        count, std::max<std::int64_t>(ranges_[0].most, 0), std::max<std::int64_t>(ranges_[1].most, 0)),
            "sizes=no", "sizes=yes");
      }
    }
    if (first.size() == 3 && !counts) {
      file_.fail(first_line_, fmt::format("{} entries declared, {} found", first[2], count));
    }
    sizes_ = {rows, cols};
    sizes_note_ = fmt::format(" (line {} was read as the sizes)", first_line_);
  }

  /// 0 if an index is 0. Otherwise 1 if an index reaches a known size, or, with no size known, if an index is 1.
  std::int64_t base() const {
    if (spec_.base) return *spec_.base;
    const auto least = std::min(ranges_[0].least, ranges_[1].least);
    if (least == 0 || entries_.size() == 0) return 0;
    for (int axis = 0; axis < 2; ++axis) {
      if (sizes_[axis] && ranges_[axis].most >= *sizes_[axis]) return 1;
    }
    if (least == 1 && !(sizes_[0] && sizes_[1])) return 1;
    ambiguous(first_line_, "no index shows whether they count from 0 or from 1", "base=0", "base=1");
  }

  HostMatrix assemble() {
    const auto last = std::max(ranges_[0].most, ranges_[1].most);
    // SNAP counts the nodes that are in use, whose numbers may have gaps.
    const bool from_zero = ranges_[0].least == 0 || ranges_[1].least == 0 || spec_.base == 0;
    if (nodes_ && !sizes_[0] && !sizes_[1] && last + (from_zero ? 1 : 0) <= *nodes_) sizes_ = {nodes_, nodes_};
    const auto first = base();
    const bool square = !layout_.value || nodes_ || spec_.symmetric;
    std::array<std::int64_t, 2> shape{};
    for (int axis = 0; axis < 2; ++axis) {
      const Range& range = ranges_[axis];
      const auto needed = std::max<std::int64_t>((square ? last : range.most) + 1 - first, 0);
      shape[axis] = sizes_[axis].value_or(needed);
      const bool low = range.least < first;
      if (low || range.most - first >= shape[axis]) {
        file_.fail(low ? range.least_line : range.most_line,
                   fmt::format("{} {} is not from {} to {}", axis == 0 ? "row" : "column",
                               low ? range.least : range.most, first, shape[axis] - 1 + first) +
                       sizes_note_);
      }
    }
    if (spec_.symmetric && shape[0] != shape[1]) {
      file_.fail(first_line_, fmt::format("a {} x {} matrix cannot be symmetric", shape[0], shape[1]));
    }
    require_room(file_.place(first_line_), shape[0], shape[1], entries_.size() * (spec_.symmetric ? 2 : 1),
                 assembled_entry_bytes);
    return entries_.assemble(shape[0], shape[1], first, first,
                             spec_.symmetric ? Symmetry::symmetric : Symmetry::general);
  }

  [[noreturn]] void ambiguous(std::int64_t line, const std::string& cause, const char* one, const char* other) const {
    file_.fail(line, fmt::format("{0}; choose with {1}:{2} or {1}:{3}", cause, file_.name(), one, other));
  }

  TextFile& file_;
  const FileSpec& spec_;
  Layout layout_;
  std::optional<std::int64_t> nodes_;
  std::int64_t first_line_ = 0;
  std::optional<Entry> first_entry_;  ///< held back while its line may be the sizes
  std::array<std::optional<std::int64_t>, 2> sizes_;
  std::string sizes_note_;
  std::array<Range, 2> ranges_;
  EntryList entries_;
};

}  // namespace

bool looks_like_triplets(std::string_view head) {
  const auto lines = first_lines(head, 5);
  if (lines.empty()) return false;
  const Layout layout = layout_of(head);
  const auto is_entry = [&](const Fields& line) {
    const bool lacks_value = layout.names_value && layout.value == line.size();
    return line.size() + (lacks_value ? 1 : 0) == layout.width && parse_whole(line[layout.row]) &&
           parse_whole(line[layout.column]);
  };
  if (lines[0].size() != 2) return is_entry(lines[0]) || (lines[0].size() == 3 && lines[0].starts_with_wholes(3));
  // CSR text starts with two numbers too.
  const bool has_names = lines.size() > 2 && named_layout(lines[1]);
  return lines.size() > 1 && lines[0].starts_with_wholes(2) &&
         std::all_of(lines.begin() + (has_names ? 2 : 1), lines.end(), is_entry) && !is_whole_csr_text(head);
}

HostMatrix read_triplets(TextFile& file, const FileSpec& spec) { return TripletReader(file, spec).read(); }

}  // namespace sparsemark::detail
