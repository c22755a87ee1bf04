#pragma once

#include "harness/variants.hpp"
#include "kernels/vector/calls.hpp"

namespace sparsemark::detail {

template <class Space>
class OwnVectors : public VectorOperators {
 public:
  explicit OwnVectors(std::int64_t length) : calls_(Space(), length) {}

  double dot(const double* x, const double* y) override { return calls_.dot(x, y); }
  void axpy(double alpha, const double* x, double* y) override { calls_.axpy(alpha, x, y); }
  void xpby(const double* x, double beta, double* y) override { calls_.xpby(x, beta, y); }
  void copy(const double* x, double* y) override { calls_.copy(x, y); }

 private:
  VectorCalls<Space, double> calls_;
};

}  // namespace sparsemark::detail
