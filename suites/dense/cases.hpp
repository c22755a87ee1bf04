#pragma once
// The groups of the dense suite, and what they share. T is double or float.

#include <cmath>
#include <cstdint>
#include <numeric>
#include <optional>
#include <vector>

#include "operations/dense/operation.hpp"
#include "suites/dense/pipeline.hpp"

namespace sparsemark::detail {

/// A product's matrices on the host and its reference. The groups of one size share them, and each part is made on
/// first use.
template <class T>
class HostProduct {
 public:
  static constexpr int seed_of_a = 1;
  static constexpr int seed_of_b = 2;

  explicit HostProduct(const GemmSize& of) : size(of) {}

  const OwnedMatrix<T>& a() { return a_ ? *a_ : a_.emplace(random_rows<T>(seed_of_a, 0, size.m, size.k)); }
  const OwnedMatrix<T>& b() { return b_ ? *b_ : b_.emplace(random_rows<T>(seed_of_b, 0, size.k, size.n)); }
  const OwnedMatrix<T>& c() { return c_ ? *c_ : c_.emplace(size.m, size.n, device::Memory::host); }
  Verdict check(const DenseMatrix<T>& found) {
    if (!reference_) reference_.emplace(a().to_read(), b().to_read());
    return reference_->check(found.to_read());
  }
  double bytes() const { return size.values() * sizeof(T); }

  const GemmSize size;

 private:
  std::optional<OwnedMatrix<T>> a_;
  std::optional<OwnedMatrix<T>> b_;
  std::optional<OwnedMatrix<T>> c_;
  std::optional<GemmReference<T>> reference_;
};

/// Every variant of the product, on matrices that stay on the device.
template <class T>
Group resident_group(const std::shared_ptr<HostProduct<T>>& host, const DenseOptions& options);
/// The tuned product through a device that holds a part of it, from matrices in ordinary or in pinned memory.
template <class T>
Group stream_group(const std::shared_ptr<HostProduct<T>>& host, const DenseOptions& options, bool pinned);
/// The tuned product with its rows shared among the ranks.
template <class T>
Group split_group(const std::shared_ptr<HostProduct<T>>& host, const DenseOptions& options);
template <class T>
Group batch_group(const Batch& batch, const DenseOptions& options);

/// A group without cases, which is skipped unless the host has so many bytes.
Group dense_group(const std::string& input, double host_bytes);

/// Throws UnsupportedInput if --device-memory forbids a case that holds so much.
void require_under_cap(double bytes, const DenseOptions& options);

/// What each of so many cases may hold on the device at once: --device-memory, or else a fair part of the GPU's memory.
/// Communicates.
double device_allowance(const DenseOptions& options, int cases);

/// The counters, and then M, N and K.
Counters with_size(Counters counters, const GemmSize& size);

/// For a case of which each rank runs a copy of its own.
Work on_every_rank(const Work& work);

/// The parts of the run whose total is the median, named as in the residency suite. With several ranks, each part is
/// the longest on any.
Counters median_parts(std::vector<PartSeconds> runs);

void conclude_dense(const Review& review);

/// The first row of each share and then `rows`, with shares in proportion to weights that are not all 0. Each is within
/// one row of its due, and one of weight 0 is empty.
inline std::vector<std::int64_t> share_bounds(std::int64_t rows, const std::vector<double>& weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<std::int64_t> bounds{0};
  double before = 0;
  for (const double weight : weights) bounds.push_back(std::llround((before += weight) / total * rows));
  return bounds;
}

}  // namespace sparsemark::detail
