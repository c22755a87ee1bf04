#include "matrices/support/limits.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "matrices/errors.hpp"

namespace sparsemark::detail {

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

void require_few_duplicates(const std::string& where, double rows, double cols, double entries) {
  if (entries > 4e6 && entries > 100 * rows * cols) {
    throw InputError(fmt::format("{}: {:.0f} entries are far more than a {:.0f} x {:.0f} matrix has places for", where,
                                 entries, rows, cols));
  }
}

}  // namespace sparsemark::detail
