#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "matrices/support/limits.hpp"

namespace sparsemark::detail {

double memory_bytes() {
  double bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
  if (double limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit) bytes = std::min(bytes, limit);
  return bytes;
}

}  // namespace sparsemark::detail
