#pragma once

#include <string>
#include <vector>

#include "matrices/spec.hpp"

namespace sparsemark::detail {

/// The members of the set called `name`, in lower case with its `set:` prefix. Empty if there is no such set.
std::vector<std::string> set_members(const std::string& name, SetValues values);

bool is_in_a_set(const std::string& spec);

}  // namespace sparsemark::detail
