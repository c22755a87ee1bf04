// PETSc's binary viewer writes objects one after another, big-endian. Each starts with its class.
//   Mat: rows, columns, entries; each row's length; column indices from 0; values. With -1 entries, a dense matrix by
//        rows.
//   Vec: length; values.
// Nothing declares the width of an integer or of a value, which PETSc's configuration fixes.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "matrices/errors.hpp"
#include "matrices/read/binary_arrays.hpp"
#include "matrices/read/compressed_lines.hpp"
#include "matrices/read/formats.hpp"
#include "matrices/support/limits.hpp"

namespace sparsemark::detail {
namespace {

constexpr double vec_class = 1211214, mat_class = 1211216, index_set_class = 1211218;

NumberType stored(char kind, int bytes) { return {kind, bytes, !big_endian_host}; }

/// The class that starts the bytes, as an integer of this width. 0 if they start with none.
double class_at(std::string_view bytes, int width) {
  double number = 0;
  if (bytes.size() >= static_cast<std::size_t>(width)) to_doubles(bytes.data(), stored('i', width), 1, &number);
  return number > 1211200 && number < 1211300 ? number : 0;
}

/// Whether these are floats, and not the first half of a file of doubles that was cut short. There, every other one
/// would be the low bits of a mantissa: all zero, or of any size.
bool are_floats(const HostArray<double>& values) {
  double least = HUGE_VAL, most = 0;
  for (std::size_t i = 0; i < values.size(); i += 2) {
    if (values[i] != 0) least = std::min(least, std::abs(values[i]));
    most = std::max(most, std::abs(values[i]));
  }
  std::size_t alike = 0, nonzero = 0;
  for (std::size_t i = 1; i < values.size(); i += 2) {
    nonzero += values[i] != 0 ? 1 : 0;
    alike += std::abs(values[i]) >= least / 1e4 && std::abs(values[i]) <= most * 1e4 ? 1 : 0;
  }
  return alike > 0 && alike >= 0.9 * nonzero;
}

class PetscReader {
 public:
  explicit PetscReader(TextFile& file) : file_(file), integer_(stored('i', class_at(file.peek(4), 4) != 0 ? 4 : 8)) {}

  Variables read() {
    for (bool after_matrix = false; !file_.peek(1).empty();) {
      const double object = whole(0, max_dimension, "class");
      if (object == mat_class) {
        variables_.push_back(read_matrix(++matrices_ == 1 ? "A" : fmt::format("A{}", matrices_)));
      } else if (object == vec_class) {
        const auto name = ++vectors_ == 1 ? "b" : fmt::format("b{}", vectors_);
        if (after_matrix) variables_.back().right_hand_side = name;
        variables_.push_back(read_dense(name, whole(0, max_dimension, "length"), 1));
      } else if (object == index_set_class) {
        const auto length = whole(0, max_dimension, "length");
        require_room(file_.name(), length, 0, 0, 0);
        read_reals(file_, integer_, length, "indices");
      } else {
        break;  // Only PETSc knows the length of any other object.
      }
      after_matrix = object == mat_class;
    }
    return std::move(variables_);
  }

 private:
  std::int64_t whole(std::int64_t least, std::int64_t most, const char* what) {
    double number = 0;
    to_doubles(read_exactly(file_, integer_.bytes, "header").data(), integer_, 1, &number);
    if (number < least || number > most) {
      file_.fail(fmt::format("the header's {} is {:.0f}, not from {} to {}", what, number, least, most));
    }
    return static_cast<std::int64_t>(number);
  }

  bool at_object_end() {
    const auto next = file_.peek(integer_.bytes);
    return next.empty() || class_at(next, integer_.bytes) != 0;
  }

  void require_space(std::int64_t rows, std::int64_t cols, double entries, int least_entry_bytes) const {
    if (file_.size() && entries * least_entry_bytes > *file_.size()) {
      file_.fail(fmt::format("{:.0f} entries declared, more than a file of {} bytes can hold", entries, *file_.size()));
    }
    require_few_duplicates(file_.name(), rows, cols, entries);
    require_room(file_.name(), rows, cols, entries, assembled_entry_bytes);
  }

  /// The values are floats if the object ends halfway through as many doubles.
  HostArray<double> read_values(std::int64_t count) {
    HostArray<double> values(count);
    HostArray<char> bytes(8 * count);
    const std::size_t half = 4 * count;
    std::size_t found = file_.read_bytes(bytes.data(), half);
    if (found == half && count > 0 && at_object_end()) {
      to_doubles(bytes.data(), stored('f', 4), count, values.data());
      single_ = single_ || !file_.peek(1).empty() || are_floats(values);
    }
    if (!single_) found += file_.read_bytes(bytes.data() + found, bytes.size() - found);
    if (found < (single_ ? half : 2 * half)) {
      file_.fail(fmt::format("the file ends after {} of its {} values", found / (single_ ? 4 : 8), count));
    }
    if (!at_object_end()) {
      throw UnsupportedInput(file_.name() +
                             ": more bytes follow the values than real ones take; complex and quadruple-precision "
                             "matrices are not supported");
    }
    to_doubles(bytes.data(), stored('f', single_ ? 4 : 8), count, values.data());
    require_finite(file_.name(), values);
    return values;
  }

  Variable read_dense(const std::string& name, std::int64_t rows, std::int64_t cols) {
    require_space(rows, cols, static_cast<double>(rows) * cols, 4);
    return dense_variable(name, rows, cols, read_values(rows * cols), false);
  }

  Variable read_matrix(const std::string& name) {
    constexpr std::int64_t any = std::int64_t{1} << 53;
    const auto rows = whole(0, any, "row count");
    const auto cols = whole(0, any, "column count");
    const auto entries = whole(-1, any, "count of entries");
    if (entries == -1) return read_dense(name, rows, cols);
    require_space(rows, cols, entries, integer_.bytes + 4);
    const auto lines = std::make_shared<CompressedLines>();
    lines->starts.push_back(0);
    for (const auto length : read_wholes<std::int32_t>(file_, integer_, rows, 0, max_dimension, "row lengths")) {
      lines->starts.push_back(lines->starts.back() + length);
    }
    if (lines->starts.back() != entries) {
      file_.fail(fmt::format("{} entries declared, but the rows' lengths sum to {}", entries, lines->starts.back()));
    }
    lines->indices = read_wholes<std::int32_t>(file_, integer_, entries, 0, cols - 1, "column indices");
    lines->values = read_values(entries);
    return {name, rows, cols, true, [=] { return assemble_lines(rows, cols, std::move(*lines), Symmetry::general); }};
  }

  TextFile& file_;
  NumberType integer_;
  bool single_ = false;
  int matrices_ = 0;
  int vectors_ = 0;
  Variables variables_;
};

}  // namespace

bool looks_like_petsc(std::string_view start) { return class_at(start, 4) != 0 || class_at(start, 8) != 0; }

bool starts_with_petsc_matrix(std::string_view start) {
  return class_at(start, 4) == mat_class || class_at(start, 8) == mat_class;
}

Variables read_petsc(TextFile& file) { return PetscReader(file).read(); }

}  // namespace sparsemark::detail
