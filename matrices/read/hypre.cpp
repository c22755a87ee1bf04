// What HYPRE_IJMatrixPrint and HYPRE_IJVectorPrint write: for each rank a part NAME.00000, NAME.00001 and so on.
// A matrix's part is `ilower iupper jlower jupper` and then triplets. A vector's is `jlower jupper` and then pairs.

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "matrices/errors.hpp"
#include "matrices/read/entry_list.hpp"
#include "matrices/read/fields.hpp"
#include "matrices/read/formats.hpp"
#include "matrices/support/limits.hpp"

namespace sparsemark::detail {
namespace {

/// A part's path, around its number.
struct PartName {
  std::string before;
  std::int64_t number;
  std::string after;  ///< a compressed file's extension

  std::string path(std::int64_t part) const { return fmt::format("{}.{:05}{}", before, part, after); }
};

std::optional<PartName> part_name(std::filesystem::path path) {
  const std::string packed = is_packed_extension(path.extension()) ? path.extension().string() : "";
  if (!packed.empty()) path.replace_extension();
  const std::string digits = path.extension();
  if (digits.size() != 6 || digits.find_first_not_of("0123456789", 1) != std::string::npos) return std::nullopt;
  return PartName{path.replace_extension(), std::stoi(digits.substr(1)), packed};
}

/// The rows or the columns that the parts read so far own.
struct Owned {
  const char* what;
  std::int64_t first = 0;
  std::int64_t count = 0;

  /// Adds the range in fields `at` and `at` + 1, and returns where it starts. A rank may own nothing.
  std::int64_t extend(const TextFile& file, const Fields& header, std::size_t at) {
    const auto lower = header.whole(file, at, "lower bound", 0, max_dimension);
    const auto upper = header.whole(file, at + 1, "upper bound", lower - 1, max_dimension);
    if (count == 0) first = lower;
    if (upper >= lower && lower != first + count) {
      file.fail(file.line(), fmt::format("this part's {}s start at {}, but those of the parts before it end at {}",
                                         what, lower, first + count - 1));
    }
    count += upper - lower + 1;
    return lower;
  }
};

class PartReader {
 public:
  void read(TextFile& file) {
    skip_title(file);
    Fields fields;
    fields.next(file);
    if (place_.empty()) vector_ = fields.size() == 2;
    fields.require_size(file, vector_ ? 2 : 4, vector_ ? "JLOWER JUPPER" : "ILOWER IUPPER JLOWER JUPPER");
    place_ = file.place(file.line());
    const auto lower = rows_.extend(file, fields, 0);
    const auto upper = std::max(lower - 1, parse_whole(fields[1]).value_or(0));
    if (!vector_) columns_.extend(file, fields, 2);
    require_room(place_, rows_.count, columns_.count, 0, 0);
    while (fields.next(file)) {
      fields.require_size(file, vector_ ? 2 : 3, vector_ ? "INDEX VALUE" : "ROW COLUMN VALUE");
      const auto row = fields.whole(file, 0, "row", lower, upper);
      const auto column = vector_ ? 0 : fields.whole(file, 1, "column", 0, max_dimension);
      if (column < least_.column) least_ = {column, file.line(), file.name()};
      if (column > most_.column) most_ = {column, file.line(), file.name()};
      entries_.add(file, {static_cast<std::int32_t>(row), static_cast<std::int32_t>(column),
                          fields.real(file, fields.size() - 1)});
    }
    if (vector_ && entries_.size() != rows_.count) {
      throw InputError(fmt::format("{}: {} values declared, {} found", place_, rows_.count, entries_.size()));
    }
  }

  HostMatrix assemble() {
    if (vector_) columns_.count = 1;
    for (const Column& end : {least_, most_}) {
      if (entries_.size() == 0 || (end.column >= columns_.first && end.column < columns_.first + columns_.count))
        continue;
      throw InputError(
          fmt::format("{}:{}: column {} is not among the columns {} to {} that the parts own; is a part missing?",
                      end.file, end.line, end.column, columns_.first, columns_.first + columns_.count - 1));
    }
    require_room(place_, rows_.count, columns_.count, entries_.size(), assembled_entry_bytes);
    return entries_.assemble(rows_.count, columns_.count, rows_.first, columns_.first);
  }

 private:
  struct Column {
    std::int64_t column;
    std::int64_t line = 0;
    std::string file{};
  };

  bool vector_ = false;
  std::string place_;  ///< of the last header
  Owned rows_{"row"};
  Owned columns_{"column"};
  Column least_{max_dimension + 1};
  Column most_{-1};
  EntryList entries_;
};

}  // namespace

bool has_hypre_name(const std::string& path) { return part_name(path).has_value(); }

bool is_later_hypre_part(const std::string& path) {
  const auto name = part_name(path);
  std::error_code ignored;
  return name && name->number > 0 && std::filesystem::exists(name->path(0), ignored);
}

std::vector<std::string> hypre_parts(const std::string& path) {
  const auto name = part_name(path);
  if (!name) return {path};
  std::vector<std::string> parts;
  std::error_code ignored;
  const auto exists = [&](std::int64_t part) { return std::filesystem::exists(name->path(part), ignored); };
  std::int64_t count = 0;
  while (count <= name->number || exists(count) || exists(count + 1)) parts.push_back(name->path(count++));
  return parts;
}

bool looks_like_hypre_matrix(std::string_view head, const std::string& path) {
  const auto lines = first_lines(head, 2);
  return !lines.empty() && lines[0].size() == 4 && lines[0].starts_with_wholes(4) &&
         (part_name(path) || (lines.size() == 2 && lines[1].size() == 3));
}

bool looks_like_hypre_vector(std::string_view head, const std::string& path) {
  const auto lines = first_lines(head, 4);
  if (lines.empty() || lines[0].size() != 2 || !lines[0].starts_with_wholes(2)) return false;
  if (part_name(path)) return true;
  // Under another name it must show its counting indices, and values that are not an edge list's.
  const auto lower = parse_whole(lines[0][0]).value_or(-1);
  bool fraction = false;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    if (lines[i].size() != 2 || lower < 0 || lower > max_dimension) return false;
    if (parse_whole(lines[i][0]) != lower + static_cast<std::int64_t>(i) - 1) return false;
    fraction = fraction || !parse_whole(lines[i][1]) || lines[i][1].find('e') != std::string_view::npos;
  }
  return lines.size() > 2 && lower <= 1 && fraction && !is_whole_csr_text(head);
}

HostMatrix read_hypre(TextFile& file) {
  PartReader reader;
  for (const auto& path : hypre_parts(file.name())) {
    if (path == file.name()) {
      reader.read(file);
      continue;
    }
    if (std::error_code ignored; !std::filesystem::exists(path, ignored)) {
      throw InputError(fmt::format("{}: the part {} is missing", file.name(), path));
    }
    TextFile part(path);
    reader.read(part);
  }
  return reader.assemble();
}

}  // namespace sparsemark::detail
