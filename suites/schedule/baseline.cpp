// Compiled three times, under three names and sets of flags.

#include "suites/schedule/baseline.hpp"

namespace sparsemark::detail {

void SPARSEMARK_BASELINE(const HostCsr& a, const double* x, double* y) {
  for (std::int32_t row = 0; row < a.rows; ++row) y[row] = row_sum(a, a.offsets[row], a.offsets[row + 1], x);
}

}  // namespace sparsemark::detail
