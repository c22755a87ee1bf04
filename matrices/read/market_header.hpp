#pragma once

#include <cstdint>
#include <string_view>

#include "matrices/read/text_file.hpp"
#include "matrices/support/assemble.hpp"

namespace sparsemark::detail {

/// What the banner and the size line of a Matrix Market file declare.
struct MarketHeader {
  int indices = 2;         ///< on each entry line: 2 for coordinates, 1 for a sparse vector, 0 for an array
  bool has_values = true;  ///< false for a pattern, whose entries are 1
  Symmetry symmetry = Symmetry::general;
  std::int32_t rows = 0;
  std::int32_t cols = 0;
  std::int64_t entries = 0;    ///< entry lines, before mirroring
  std::int64_t size_line = 0;  ///< its line number
};

bool is_market_banner(std::string_view line);

/// Reads from the banner, which the caller has just taken from `file`, through the size line. Refuses complex values
/// and a size that the file or the memory cannot hold.
MarketHeader read_market_header(TextFile& file, std::string_view banner);

}  // namespace sparsemark::detail
