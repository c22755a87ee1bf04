#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace sparsemark::detail {

/// Inverts a small matrix in place, by Gauss-Jordan elimination down the diagonal. A pivot that falls below `least` of
/// its entry, as one of a singular matrix does, is raised, so the inverse of a symmetric matrix is positive definite.
inline void invert_coarsest(std::vector<double>& a, std::size_t n, double least) {
  std::vector<double> floors(n);
  for (std::size_t k = 0; k < n; ++k) floors[k] = least * std::abs(a[k * n + k]);
  for (std::size_t k = 0; k < n; ++k) {
    double* const own = &a[k * n];
    const double pivot = std::max(std::abs(own[k]), floors[k]);
    own[k] = 1;
    for (std::size_t j = 0; j < n; ++j) own[j] = floors[k] > 0 ? own[j] / pivot : 0;
    for (std::size_t i = 0; i < n; ++i) {
      const double factor = a[i * n + k];
      if (i == k || factor == 0) continue;
      a[i * n + k] = 0;
      for (std::size_t j = 0; j < n; ++j) a[i * n + j] -= factor * own[j];
    }
  }
}

}  // namespace sparsemark::detail
