#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "matrices/host_matrix.hpp"
#include "matrices/read/amgx.hpp"
#include "matrices/read/text_file.hpp"
#include "matrices/read/variables.hpp"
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
  AmgxOptions amgx;
};

bool is_market_banner(std::string_view line);

/// Reads from the banner, which the caller has just taken from `file`, through the size line. Refuses complex values
/// and a size that the file or the memory cannot hold.
MarketHeader read_market_header(TextFile& file, std::string_view banner);

struct ParsedBlock {
  std::vector<Entry> entries;  ///< 0-based; an array's have no position yet
  std::int64_t lines = 0;      ///< read, including a bad one
  std::string error;           ///< what is wrong with the last line read, if anything
};

/// Parses whole lines from the body of a Matrix Market file, as far as the first bad one.
ParsedBlock parse_market_block(std::string_view text, const MarketHeader& header);

/// Gives an array's values their positions, counting from the file's entry number `first`, and adds mirror entries.
void complete_market_entries(std::vector<Entry>& entries, std::int64_t first, const MarketHeader& header);

/// Reads the rest of a Matrix Market file. The caller has taken the first line, by which it chooses among formats.
/// The matrix is called A, and the vectors that AmgX appends b and x. Throws InputError naming the first bad line.
Variables read_matrix_market(TextFile& file, std::string_view first_line);

}  // namespace sparsemark::detail
