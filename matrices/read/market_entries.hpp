#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "matrices/read/market_header.hpp"
#include "matrices/support/assemble.hpp"

namespace sparsemark::detail {

struct ParsedBlock {
  std::vector<Entry> entries;  ///< 0-based; an array's have no position yet
  std::int64_t lines = 0;      ///< read, including a bad one
  std::string error;           ///< what is wrong with the last line read, if anything
};

/// Parses whole lines from the body of a Matrix Market file, as far as the first bad one.
ParsedBlock parse_market_block(std::string_view text, const MarketHeader& header);

/// Gives an array's values their positions, counting from the file's entry number `first`, and adds mirror entries.
void complete_market_entries(std::vector<Entry>& entries, std::int64_t first, const MarketHeader& header);

}  // namespace sparsemark::detail
