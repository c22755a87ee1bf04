#pragma once
// AmgX's additions to Matrix Market: a comment such as `%%AMGX 1 1 rhs solution`, and vectors after the entries.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "matrices/read/text_file.hpp"
#include "matrices/support/assemble.hpp"

namespace sparsemark::detail {

struct AmgxOptions {
  bool diagonal = false;  ///< the diagonal blocks come after the entries
  bool rhs = false;
  bool solution = false;
  bool from_zero = false;
  std::int64_t block = 1;

  /// Takes the options from a comment line, if it is AmgX's.
  void parse(std::string_view comment);

  bool has_appendix() const { return diagonal || rhs || solution; }
};

/// Whether the comments of a Matrix Market file promise a right-hand side.
bool declares_amgx_rhs(std::string_view head);

/// Hands out a file's blocks as far as its last entry line, and then reads what is appended.
class AmgxBody {
 public:
  AmgxBody(TextFile& file, std::int64_t entries) : file_(file), entries_left_(entries) {}

  /// Empty after the last entry.
  std::string next_block();

  struct Appendix {
    std::vector<Entry> diagonal;
    HostArray<double> rhs;
    HostArray<double> solution;
  };

  /// `line` is the number of the last entry line. The vectors may each start with their length. Throws InputError.
  Appendix read_appendix(const AmgxOptions& options, std::int64_t rows, std::int64_t cols, std::int64_t line);

 private:
  TextFile& file_;
  std::int64_t entries_left_;
  std::string after_entries_;
};

}  // namespace sparsemark::detail
