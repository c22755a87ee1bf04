#include <algorithm>
#include <cmath>

#include "harness/device/device.hpp"
#include "harness/machine.hpp"
#include "harness/ranks.hpp"
#include "harness/ranks/job.hpp"
#include "operations/probes/probes.hpp"
#include "suites/suite.hpp"

namespace sparsemark::detail {
namespace {

/// Every rank runs the group at once, so its size and its work are those of all.
void count_all_ranks(Group& group) {
  const int count = ranks::count();
  group.size *= count;
  for (Case& one : group.cases) {
    one.meaning.operation = Operation::probe;
    one.prepare = [count, alone = one.prepare] {
      Prepared prepared = alone();
      prepared.work = prepared.work.times(count);
      return prepared;
    };
  }
}

std::vector<Group> ceilings_groups(const Settings& settings) {
  constexpr std::int64_t mebibyte = 1 << 20;
  // The supervisor plans without starting a GPU, so a GPU's sizes are fixed. They leave caches of up to 512 MiB.
  const std::int64_t smallest = device::is_gpu() ? 2 * mebibyte : mebibyte / 8;
  // The ranks of a node fill its caches together.
  const double for_node = past_cache_bytes(host_cache_bytes());
  const auto for_rank = static_cast<std::int64_t>(std::ceil(ranks::max(for_node / ranks::place().local_count)));
  const std::int64_t largest = device::is_gpu() ? 2048 * mebibyte : for_rank;

  std::vector<Group> groups;
  for (std::int64_t bytes = smallest; bytes < largest; bytes *= 2) {
    if (!settings.full() && bytes > largest / past_cache_factor) break;
    groups.push_back(bandwidth_group(bytes));
    if (settings.full() && bytes <= largest / 16) groups.push_back(bandwidth_group(bytes * 3 / 2));
  }
  groups.push_back(bandwidth_group(largest));
  const auto wanted = [&, all = suites()](bool Suite::*need) {
    return std::any_of(all.begin(), all.end(),
                       [&](const Suite& suite) { return suite.*need && settings.runs(suite.name); });
  };
  groups.push_back(flops_group());
  if (wanted(&Suite::needs_float_roof) && settings.in_float()) groups.push_back(float_flops_group());
  groups.push_back(launch_group());
  if (device::is_gpu() || wanted(&Suite::needs_link_roofs)) groups.push_back(link_group());
  if (device::is_gpu() && wanted(&Suite::needs_link_roofs))
    groups.push_back(host_bandwidth_group(past_cache_bytes(host_cache_bytes())));
  for (Group& group : groups) count_all_ranks(group);
  return groups;
}

}  // namespace

Suite ceilings_suite() {
  Suite suite("ceilings", "bandwidth over working-set size, peak flops, the link to the GPU, launch latency",
              ceilings_groups);
  suite.by_default = suite.on_ranks = suite.measures_roofs = true;
  suite.reorder = suite.precision = Response::ignores;
  return suite;
}

}  // namespace sparsemark::detail
