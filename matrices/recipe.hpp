#pragma once

#include <functional>
#include <string>

#include "matrices/host_matrix.hpp"

namespace sparsemark::detail {

/// A checked SPEC. Calling it reads or generates the matrix, after refusing one that the memory cannot hold.
using Recipe = std::function<HostMatrix()>;

/// Checks a SPEC for one matrix without loading it. Throws InputError.
Recipe plan_matrix(const std::string& spec);

/// The SPEC whose pattern a `tile` repeats. Any other SPEC is returned as it is.
std::string untiled(const std::string& spec);

}  // namespace sparsemark::detail
