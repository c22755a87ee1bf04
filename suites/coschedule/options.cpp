#include "suites/coschedule/options.hpp"

#include <set>

#include "matrices/errors.hpp"
#include "matrices/support/text.hpp"
#include "suites/inputs.hpp"

namespace sparsemark::detail {

namespace coschedule {
namespace {

std::vector<int> pool_sizes(const GivenOption& given) {
  std::set<int> sizes;
  for (const std::string& item : given.items()) sizes.insert(given.whole(item, 1, 256));
  return {sizes.begin(), sizes.end()};
}

double share_of(const GivenOption& given) {
  const auto number = parse_real(given.text());
  if (!number || *number < 0 || *number > 1) given.refuse("give a number from 0 to 1");
  return *number;
}

}  // namespace

std::vector<SuiteOption> suite_options() {
  return {
      {"pools", "N,...", "Jobs in each pool; by default 16,24,32, or with --matrix 32"},
      {"shuffles", "N", "Orders in which each pool is timed; by default 10"},
      {"streams", "N", "The most jobs at a time; by default 3, or with --matrix 8"},
      {"alpha", "X", "The gap between compute and memory use that resource-aware takes for balance; by default 0.5"},
      {"gamma", "X", "What resource-aware scales a job's occupancy by; by default 0.3"},
      {"priorities", "on|off", "Whether latency-bound jobs and narrow launches go first on a GPU; by default on"},
      {"gather", "whole|split", "Which finite-volume job the pools have; by default whole"},
      {"job-sizes", "gpu|cpu|tiny", "By default those for this build's device"}};
}

Options read_options(const Settings& settings) {
  if (settings.cold()) throw InputError("--cache cold: the coschedule suite does not take it");
  std::vector<std::string> size_names;
  for (const Sizes& sizes : job_sizes) size_names.emplace_back(sizes.name);

  Options options;
  options.sizes = &job_sizes[device::is_gpu() ? 0 : 1];
  options.matrices = matrices_of(settings, {}, SetValues::positive_definite);
  if (const int count = static_cast<int>(options.matrices.size()); count > 0) {
    // Every two jobs are timed together.
    if (count > 64) throw InputError("--matrix: the coschedule suite takes at most 64 matrices");
    options.pools = {std::max(32, count)};
    options.streams = 8;
  }
  for (const auto& [name, text] : settings.suite_options) {
    const GivenOption given(settings, name);
    if (name == "pools") options.pools = pool_sizes(given);
    if (name == "shuffles") options.shuffles = given.whole(given.text(), 1, 1000);
    if (name == "streams") options.streams = given.whole(given.text(), 1, 8);
    if (name == "alpha") options.policy.alpha = share_of(given);
    if (name == "gamma") options.policy.gamma = share_of(given);
    if (name == "priorities") options.priorities = given.place_in({"off", "on"}) == 1;
    if (name == "gather") options.split_gather = given.place_in({"whole", "split"}) == 1;
    if (name == "job-sizes") options.sizes = &job_sizes[given.place_in(size_names)];
  }
  return options;
}

}  // namespace coschedule
}  // namespace sparsemark::detail
