#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "matrices/read/text_file.hpp"

namespace sparsemark::detail {

/// A Fortran format of one repeated field, such as `(16I5)`, `(1P,3D24.15)` or `(5(1X,E15.8))`.
struct FortranFormat {
  int per_line = 1;
  int width = 1;
  int scale = 0;  ///< an F field under `kP` shows its value times 10ᵏ
};

/// Removes the first parenthesised format from `text` and parses it. Nothing if it is not of that kind.
std::optional<FortranFormat> take_fortran_format(std::string_view& text);

/// Reads a section of `count` fields that starts on a new line. Errors call the fields `what`.
class FortranFields {
 public:
  FortranFields(TextFile& file, FortranFormat format, std::int64_t count, const char* what)
      : file_(file), format_(format), count_(count), what_(what) {}

  std::int64_t whole(std::int64_t least, std::int64_t most);
  double real();

 private:
  std::string_view next();
  void split_next_line();

  TextFile& file_;
  FortranFormat format_;
  std::int64_t count_;
  const char* what_;
  std::int64_t taken_ = 0;
  std::vector<std::string_view> fields_;  ///< of the current line
};

}  // namespace sparsemark::detail
