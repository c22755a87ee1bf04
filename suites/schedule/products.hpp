#pragma once

#include "kernels/spmv/host/schedule.hpp"
#include "matrices/host_matrix.hpp"

namespace sparsemark::detail {

/// The slowest thread over the mean.
struct Imbalance {
  double entries;
  double time;
};

/// A policy with its own copy of the matrix and its own y, first touched by the threads that the policy gives them to.
/// Its row sum is that of `serial_scalar`.
class ScheduledProduct {
 public:
  ScheduledProduct(Policy policy, const HostCsr& source, const double* x);

  void run();
  /// From one product in which each thread is timed.
  Imbalance imbalance();
  HostArray<double>& y() { return y_; }

 private:
  Schedule schedule_;
  HostArray<std::int32_t> offsets_;
  HostArray<std::int32_t> columns_;
  HostArray<double> values_;
  HostArray<double> y_;
  HostCsr a_;
  const double* x_;
};

}  // namespace sparsemark::detail
