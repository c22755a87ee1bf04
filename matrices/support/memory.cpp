#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "matrices/support/limits.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail {

double cgroup_memory_limit(const std::string& membership, const std::string& mounts) {
  namespace fs = std::filesystem;
  double bytes = std::numeric_limits<double>::infinity();
  std::ifstream groups(membership);
  for (std::string number, controllers, group;
       std::getline(groups, number, ':') && std::getline(groups, controllers, ':') && std::getline(groups, group);) {
    const std::vector<std::string> names = split_at(controllers, ',');
    const bool unified = controllers.empty();
    if (!unified && std::count(names.begin(), names.end(), "memory") == 0) continue;
    // Slurm sets the limit on the job, some levels above the task. A container may show only the top level.
    for (fs::path level = fs::path(group).relative_path();; level = level.parent_path()) {
      const fs::path file = fs::path(mounts) / controllers / level / (unified ? "memory.max" : "memory.limit_in_bytes");
      if (double limit = 0; std::ifstream(file) >> limit) bytes = std::min(bytes, limit);
      if (level.empty()) break;
    }
  }
  return bytes;
}

double memory_bytes() {
  double bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
  return std::min(bytes, cgroup_memory_limit("/proc/self/cgroup", "/sys/fs/cgroup"));
}

}  // namespace sparsemark::detail
