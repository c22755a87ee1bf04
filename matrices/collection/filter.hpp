#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "matrices/collection/index.hpp"

namespace sparsemark::detail {

/// The entries of the index that match `options`, such as `group=HB,spd=yes,max-rows=1e4`, in the index's order.
/// Throws InputError starting with `spec`; for a bad option it does so before any download.
std::vector<IndexEntry> filter_index(const std::string& spec, std::string_view options);

}  // namespace sparsemark::detail
