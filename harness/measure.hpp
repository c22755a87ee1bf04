#pragma once

#include "harness/case.hpp"
#include "harness/settings.hpp"

namespace sparsemark::detail {

/// Loads a group, then sets up, verifies and times its cases. Returns a record for each, whatever became of it.
/// The first holds the matrix's plot.
std::vector<Record> measure_group(const Group& group, const Settings& settings);

/// The records of a group none of whose cases could run.
std::vector<Record> unmeasured_group(const Group& group, Status status, const std::string& message);

}  // namespace sparsemark::detail
