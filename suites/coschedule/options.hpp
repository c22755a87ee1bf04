#pragma once

#include "suites/coschedule/jobs/jobs.hpp"
#include "suites/coschedule/logic/policy.hpp"
#include "suites/suite.hpp"

namespace sparsemark::detail::coschedule {

struct Options {
  std::vector<std::string> matrices;  ///< if there are any, the jobs are solves with them
  std::vector<int> pools{16, 24, 32};
  int shuffles = 10;
  int streams = 3;
  PolicyOptions policy;
  bool priorities = true;
  bool split_gather = false;
  const Sizes* sizes = nullptr;
};

std::vector<SuiteOption> suite_options();

/// Throws InputError.
Options read_options(const Settings& settings);

}  // namespace sparsemark::detail::coschedule
