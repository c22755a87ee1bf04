#include "matrices/read/formats.hpp"

#include <fmt/format.h>

#include <utility>

#include "matrices/errors.hpp"
#include "matrices/read/compressed_lines.hpp"
#include "matrices/read/fortran_fields.hpp"
#include "matrices/support/limits.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail {
namespace {

struct Header {
  bool has_values = true;
  Symmetry symmetry = Symmetry::general;
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t entries = 0;
  FortranFormat pointers;
  FortranFormat indices;
  FortranFormat values;
};

/// Three letters, for the values, the symmetry, and assembled or elemental.
bool is_type(const std::string& type) {
  const auto among = [&](int i, std::string_view letters) { return letters.find(type[i]) != letters.npos; };
  return type.size() == 3 && among(0, "rcipq") && among(1, "suhzr") && among(2, "ae");
}

/// How many lines that are not blank come before the type line: two, or one if the title is blank. Else 0.
int lines_before_type(std::string_view head) {
  bool after_type = false;
  for (int seen = 0; seen < 4 && !head.empty();) {
    auto line = trimmed(take_line(head));
    if (line.empty()) continue;
    if (after_type && line.front() == '(') return seen - 1;
    after_type = is_type(lower_case(take_word(line)));
    ++seen;
  }
  return 0;
}

/// Whether Harwell-Boeing's fifth count announces right-hand sides, and so a fifth header line.
bool has_right_hand_sides(std::string_view counts) {
  const auto words = split_words(counts);
  return words.size() > 4 && parse_whole(words[4]).value_or(0) > 0;
}

void read_type_line(TextFile& file, Header& header) {
  const auto line = file.next_line();
  auto rest = line;
  const auto type = lower_case(take_word(rest));
  for (auto* size : {&header.rows, &header.cols, &header.entries}) {
    *size = parse_whole(take_word(rest)).value_or(-1);
    if (*size < 0 || !is_type(type)) {
      file.fail(file.line(),
                "expected TYPE ROWS COLUMNS ENTRIES, with whole numbers from 0 up; found " + excerpt(line));
    }
  }
  const auto place = file.place(file.line());
  if (type[0] == 'c') throw UnsupportedInput(place + ": complex matrices are not supported");
  if (type[2] == 'e') throw UnsupportedInput(place + ": elemental (unassembled) matrices are not supported");
  header.has_values = type[0] == 'r' || type[0] == 'i';
  if (type[1] != 'u' && type[1] != 'r') header.symmetry = type[1] == 'z' ? Symmetry::skew : Symmetry::symmetric;
  if (header.symmetry != Symmetry::general && header.rows != header.cols) {
    file.fail(file.line(),
              fmt::format("a {} x {} matrix cannot be symmetric or skew-symmetric", header.rows, header.cols));
  }
  file.require_length(file.line(), header.entries, header.has_values ? 2 : 1);
  const double stored = header.entries * (header.symmetry == Symmetry::general ? 1.0 : 2.0);
  require_room(place, header.rows, header.cols, stored, assembled_entry_bytes);
}

Header read_header(TextFile& file) {
  if (lines_before_type(file.head()) != 1) file.next_line();
  const bool fifth_line = has_right_hand_sides(file.next_line());
  Header header;
  read_type_line(file, header);

  auto formats = file.next_line();
  const auto next_format = [&](const char* what) {
    const auto found = trimmed(formats);
    if (const auto format = take_fortran_format(formats)) return *format;
    file.fail(file.line(),
              fmt::format("expected a format like (16I5) or (4E20.12) for the {}, found {}", what, excerpt(found)));
  };
  header.pointers = next_format("column pointers");
  header.indices = next_format("row indices");
  if (header.has_values) header.values = next_format("values");
  if (fifth_line) file.next_line();
  return header;
}

}  // namespace

bool looks_like_boeing(std::string_view head) { return lines_before_type(head) > 0; }

HostMatrix read_boeing(TextFile& file) {
  const Header header = read_header(file);
  CompressedLines lines;
  lines.by_columns = true;

  FortranFields pointers(file, header.pointers, header.cols + 1, "column pointer");
  for (std::int64_t column = 0, pointer = 1; column <= header.cols; ++column) {
    const auto end = header.entries + 1;
    pointer = pointers.whole(column == header.cols ? end : pointer, column == 0 ? 1 : end);
    lines.starts.push_back(pointer - 1);
  }

  FortranFields indices(file, header.indices, header.entries, "row index");
  for (std::int64_t k = 0; k < header.entries; ++k) lines.indices.push_back(indices.whole(1, header.rows) - 1);

  FortranFields values(file, header.values, header.entries, "value");
  for (std::int64_t column = 0; column < header.cols; ++column) {
    for (auto k = lines.starts[column]; k < lines.starts[column + 1]; ++k) {
      const double value = header.has_values ? lines.values.emplace_back(values.real()) : 1;
      if (header.symmetry == Symmetry::skew && lines.indices[k] == column && value != 0) {
        file.fail(file.line(), "a skew-symmetric matrix cannot have a nonzero on its diagonal");
      }
    }
  }
  return assemble_lines(header.rows, header.cols, std::move(lines), header.symmetry);
}

}  // namespace sparsemark::detail
