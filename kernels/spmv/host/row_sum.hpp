#pragma once

#include <cstdint>

namespace sparsemark::detail {

/// A CSR matrix in host memory, for the products that study how CPU threads should share rows.
struct HostCsr {
  std::int32_t rows;
  const std::int32_t* offsets;
  const std::int32_t* columns;
  const double* values;
};

/// The one body under every policy and serial baseline. Always inlined, so that each gets it with its own flags.
[[gnu::always_inline]] inline double row_sum(const HostCsr& a, std::int32_t begin, std::int32_t end, const double* x) {
  double sum = 0;
  for (std::int32_t j = begin; j < end; ++j) sum += a.values[j] * x[a.columns[j]];
  return sum;
}

}  // namespace sparsemark::detail
