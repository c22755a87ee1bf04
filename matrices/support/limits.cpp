#include "matrices/support/limits.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "matrices/errors.hpp"

namespace sparsemark::detail {
namespace {

/// The least of the physical memory, `ulimit -v` and a container's limit.
double memory_bytes() {
  double bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
  if (double limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit) bytes = std::min(bytes, limit);
  return bytes;
}

}  // namespace

void require_room(const std::string& where, double rows, double cols, double entries, double entry_bytes) {
  if (std::max(rows, cols) > max_dimension) {
    throw UnsupportedInput(
        fmt::format("{}: {:.0f} x {:.0f} is past the limit of {} rows and columns", where, rows, cols, max_dimension));
  }
  const double needed = entries * entry_bytes + 16 * rows + 8 * cols;
  const double available = memory_bytes();
  if (needed > available) {
    throw UnsupportedInput(
        fmt::format("{}: {:.0f} x {:.0f} with up to {:.0f} entries needs {:.2f} GB of memory, and there is {:.2f} GB",
                    where, rows, cols, entries, needed / 1e9, available / 1e9));
  }
}

}  // namespace sparsemark::detail
