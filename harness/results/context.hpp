#pragma once

#include <string>
#include <vector>

#include "harness/json.hpp"

namespace sparsemark::detail {

inline constexpr int result_format = 1;

/// The part of a result's `context` that is known before any worker starts: build, host, settings and command.
Json make_context(const Json& settings, const std::vector<std::string>& command);

/// A name for the hardware in a finished context, the same for every machine of that make.
std::string machine_name(const Json& context);

}  // namespace sparsemark::detail
