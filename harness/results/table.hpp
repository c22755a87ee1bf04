#pragma once

#include <string>

#include "harness/json.hpp"

namespace sparsemark::detail {

/// A result for people: the machine and its roofs, every case, and how `tuned` stands against each peer.
std::string result_table(const Json& result);

}  // namespace sparsemark::detail
