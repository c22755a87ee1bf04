#pragma once

#include <functional>

#include "harness/results/result.hpp"

namespace sparsemark::detail {

/// How a suite's rows read in the table.
struct TableStyle {
  std::string note;  ///< a sentence for below the table
  /// Parameters that head a block of rows, where the others follow the variant; and the words for a value of each.
  Named<std::function<std::string(const std::string&)>> headings;
};

/// A result for people: the machine and its roofs, every case, and how `tuned` stands against each peer.
/// The styles are by suite.
std::string result_table(const Result& result, Named<TableStyle> styles = {});

/// How many ranks ran where, and whether they shared devices.
std::string placement_line(const RankPlacement& placement, bool gpu);

}  // namespace sparsemark::detail
