#pragma once

#include "matrices/mesh/mesh.hpp"
#include "matrices/read/text_file.hpp"

namespace sparsemark::detail {

/// Splits an OpenFOAM file into words, quoted strings and the marks `(){};`, and drops its C++ comments.
class FoamTokens {
 public:
  explicit FoamTokens(TextFile& file);

  /// Valid until the next call. Empty at the end.
  std::string_view next();
  /// The bytes that follow the last token. Returns false if the file ends first.
  bool raw(unsigned char* into, std::size_t count);

  /// `FILE:LINE` of the last token.
  std::string place() const { return file_.place(token_line_); }
  [[noreturn]] void fail(const std::string& cause) const { file_.fail(token_line_, cause); }

 private:
  bool has_more();
  void skip(std::size_t count);
  void skip_comment();

  TextFile& file_;
  std::string block_;  ///< whole lines, so no token crosses its end
  std::string_view rest_;
  std::int64_t line_ = 1;
  std::int64_t token_line_ = 1;
};

/// Reads an OpenFOAM `labelList` of cells, ASCII or binary. Each is at least `least`. Throws InputError.
Labels read_foam_labels(TextFile& file, std::int32_t least);

}  // namespace sparsemark::detail
