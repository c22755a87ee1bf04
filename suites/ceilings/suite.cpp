#include <algorithm>

#include "harness/device/device.hpp"
#include "harness/machine.hpp"
#include "suites/ceilings/ceilings.hpp"
#include "suites/suites.hpp"

namespace sparsemark::detail {

std::vector<Group> ceilings_groups(const Settings& settings) {
  constexpr std::int64_t mebibyte = 1 << 20;
  // The supervisor plans without starting a GPU, so a GPU's sizes are fixed. They leave caches of up to 512 MiB.
  const std::int64_t smallest = device::is_gpu() ? 2 * mebibyte : mebibyte / 8;
  const std::int64_t largest =
      device::is_gpu() ? 2048 * mebibyte : std::max(256 * mebibyte, past_cache_factor * host_cache_bytes());

  std::vector<Group> groups;
  for (std::int64_t bytes = smallest; bytes < largest; bytes *= 2) {
    if (!settings.full() && bytes > largest / past_cache_factor) break;
    groups.push_back(bandwidth_group(bytes));
    if (settings.full() && bytes <= largest / 16) groups.push_back(bandwidth_group(bytes * 3 / 2));
  }
  groups.push_back(bandwidth_group(largest));
  groups.push_back(flops_group());
  groups.push_back(launch_group());
  if (device::is_gpu() || settings.runs("residency")) groups.push_back(link_group());
  if (device::is_gpu() && settings.runs("residency"))
    groups.push_back(host_bandwidth_group(past_cache_factor * host_cache_bytes()));
  return groups;
}

}  // namespace sparsemark::detail
