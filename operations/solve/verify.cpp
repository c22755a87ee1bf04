#include "operations/solve/verify.hpp"

#include <array>
#include <cmath>

#include "matrices/support/parallel.hpp"
#include "matrices/support/rows.hpp"

namespace sparsemark::detail {

double row_scale(const HostMatrix& a, std::int64_t row, std::int64_t first_row, bool by_diagonal) {
  const double* const diagonal = by_diagonal ? find_entry(a, row, first_row + row) : nullptr;
  if (diagonal != nullptr && *diagonal != 0) return std::abs(*diagonal);
  double largest = 0;
  for (auto k = a.offsets[row]; k < a.offsets[row + 1]; ++k) largest = std::max(largest, std::abs(a.values[k]));
  return largest > 0 ? largest : 1;
}

std::pair<double, double> true_residuals(Communicator& ranks, const HostMatrix& a, std::int64_t first_row,
                                         bool by_diagonal, const HostArray<double>& b, const HostArray<double>& x) {
  using Sums = std::array<long double, 4>;
  const auto blocks = map_blocks(a.rows, [&](std::int64_t begin, std::int64_t end) {
    Sums sums{};
    for (std::int64_t i = begin; i < end; ++i) {
      long double r = b[i];
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k)
        r -= static_cast<long double>(a.values[k]) * x[a.columns[k]];
      const long double d = row_scale(a, i, first_row, by_diagonal);
      const Sums terms{r, b[i], r / d, b[i] / d};
      for (std::size_t s = 0; s < sums.size(); ++s) sums[s] += terms[s] * terms[s];
    }
    return sums;
  });
  const auto total = [&](int which) {
    long double sum = 0;
    for (const Sums& block : blocks) sum += block[which];
    return ranks.total(sum);
  };
  const auto ratio = [&](int first) {
    const long double rr = total(first);
    const long double bb = total(first + 1);
    return static_cast<double>(std::sqrt(bb == 0 ? rr : rr / bb));
  };
  return {ratio(0), ratio(2)};
}

}  // namespace sparsemark::detail
