#pragma once

#include <string>
#include <vector>

#include "harness/case.hpp"
#include "harness/settings.hpp"

namespace sparsemark::detail {

struct Suite {
  std::string name;
  std::string summary;
  std::vector<Group> (*groups)(const Settings&);
  bool by_default = false;
};

const std::vector<Suite>& suites();

/// The groups of a run, in the order in which they are measured. Throws InputError if the settings select nothing.
std::vector<Group> plan_run(const Settings& settings);

std::vector<Group> ceilings_groups(const Settings& settings);
std::vector<Group> spmv_groups(const Settings& settings);
std::vector<Group> vector_groups(const Settings& settings);
std::vector<Group> cg_groups(const Settings& settings);

}  // namespace sparsemark::detail
