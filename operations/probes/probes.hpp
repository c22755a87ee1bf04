#pragma once
// The cases that measure the machine itself, from which the roofs are derived.

#include "harness/case.hpp"

namespace sparsemark::detail {

/// Read, copy, triad and update over a working set of so many bytes.
Group bandwidth_group(std::int64_t bytes);

/// Update in the host's memory, for a GPU build.
Group host_bandwidth_group(std::int64_t bytes);

Group flops_group();
Group float_flops_group();
Group launch_group();

/// Copies between the host and a GPU, or between host buffers if there is none.
Group link_group();

}  // namespace sparsemark::detail
