#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/results/context.hpp"

namespace sparsemark::detail {

/// The host's hardware and the system settings that bear on a measurement. Nothing in it names the host.
Host describe_host();

/// The physical cores that this process may use.
int usable_cores();

/// The processors of each of those cores, and those on which the calling thread may run, such as "0-1".
std::vector<std::string> usable_core_processors();
std::string own_processors();

/// Confines the calling thread to such a list.
void bind_self(const std::string& processors);

/// The processors on which each OpenMP thread may run, such as "0-1", as found on the first call.
const std::vector<std::string>& thread_affinity();

/// The host's largest level of cache, summed over the machine; 0 if the system reports no sizes.
std::int64_t host_cache_bytes();

/// The caches from L2 outward that this process's kernels can fill, each level summed over the threads' cores.
/// L1 is left out because a kernel that small measures its own launch. Needs a device::Session.
const std::vector<Cache>& usable_caches();

/// Likewise the host's caches, for threads that may run on these processors.
std::vector<Cache> host_caches(const std::vector<std::string>& threads);

/// A working set past this many times the last cache gains little from it.
inline constexpr int past_cache_factor = 4;

/// The least working set that is served from memory. Some systems report no cache sizes, or leave out the last level,
/// so a cache of 64 MiB is allowed for in any case.
constexpr std::int64_t past_cache_bytes(std::int64_t reported_cache_bytes) {
  return past_cache_factor * std::max<std::int64_t>(reported_cache_bytes, 64 << 20);
}

/// The same for this process's kernels. Needs a device::Session.
std::int64_t past_cache_bytes();

}  // namespace sparsemark::detail
