#pragma once

#include <string_view>

#include "matrices/host_matrix.hpp"
#include "matrices/read/text_file.hpp"

namespace sparsemark::detail {

/// The part of a line before any `%` or `#`.
std::string_view without_comment(std::string_view line);

/// Hands out the words of a file in which line ends are blanks like any other.
class NumberList {
 public:
  explicit NumberList(TextFile& file) : file_(file) {}

  /// Valid until the next call. Empty at the end.
  std::string_view next_word();

  /// The value of the word just returned. Throws InputError naming its line.
  double real(std::string_view word) const;

 private:
  TextFile& file_;
  std::string_view rest_of_line_;
};

/// Reads a whole file as a list of at least one number, after any title. Throws InputError.
HostArray<double> read_number_list(TextFile& file);

}  // namespace sparsemark::detail
