#pragma once

#include <string>
#include <vector>

namespace sparsemark::detail {

/// The whole program. Returns the exit status: 0 fine, 1 a check failed, 2 bad usage or input.
int run_command_line(const std::vector<std::string>& arguments);

}  // namespace sparsemark::detail
