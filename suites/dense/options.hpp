#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kernels/dense/matrix.hpp"
#include "suites/suite.hpp"

namespace sparsemark::detail {

/// C is M by N, and A has K columns.
struct GemmSize {
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;

  double flops() const { return 2.0 * m * n * k; }
  /// In A, B and C.
  double values() const { return 1.0 * m * k + 1.0 * k * n + 1.0 * m * n; }
};

struct DenseOptions {
  /// Throws InputError.
  explicit DenseOptions(const Settings& settings);

  std::vector<GemmSize> products;
  std::vector<Batch> batches;
  bool default_sizes = true;
  std::optional<double> device_bytes;
  std::vector<double> shares;  ///< a weight for each rank, if given
};

/// As the options spell them.
std::string size_text(const GemmSize& size);
std::string size_text(const Batch& batch);
std::string bytes_text(double bytes);

std::vector<SuiteOption> dense_options();

}  // namespace sparsemark::detail
