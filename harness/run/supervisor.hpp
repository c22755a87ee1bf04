#pragma once

#include <string>
#include <vector>

#include "harness/case.hpp"
#include "harness/json.hpp"
#include "harness/settings.hpp"

namespace sparsemark::detail {

struct Output {
  std::string path;  ///< of the result file; empty for none
  bool resume = false;
  bool overwrite = false;
};

/// What the harness needs of the suites.
struct Plan {
  std::function<std::vector<Group>(const Settings&)> groups;
  /// Adds what can be said only of a whole result.
  std::function<void(Json&)> conclude;
};

/// Has workers measure every group at every thread count, and returns the result. The file is brought up to date as
/// groups finish; beside it, until the run is complete, lies the journal. Never starts the device itself.
Json supervise(const Settings& settings, const Plan& plan, const Output& output,
               const std::vector<std::string>& command);

}  // namespace sparsemark::detail
