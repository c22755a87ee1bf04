#pragma once

#include <cstdint>
#include <vector>

#include "harness/verify.hpp"
#include "kernels/dense/matrix.hpp"
#include "operations/registry.hpp"

namespace sparsemark::detail {

template <class T>
struct GemmOperation {
  /// For whole matrices in the device's memory. Throws UnsupportedInput past the device's limits.
  using Multiply = std::function<void(const Gemm<T>&)>;
  using Factory = Multiply();
};

template <class T>
void add_gemm(Registry& registry, const char* name, const char* summary,
              const typename GemmOperation<T>::Multiply& multiply) {
  registry.add(Variant<GemmOperation<T>>{name, summary, [multiply] { return multiply; }});
}

/// Checks a product in far less time than it takes to form. Some rows are compared element by element, each within
/// 4ε·‖aᵢ‖‖bⱼ‖. Freivalds' check covers all the others: Cr against A(Br) for a random r, within the root sum of squares
/// of those bounds. The worst case, K·ε·|A||B|, would pass a float product that has lost a term or was formed in TF32;
/// these bounds need random signs instead, which keep partial sums small.
template <class T>
class GemmReference {
 public:
  GemmReference(const DenseMatrix<const T>& a, const DenseMatrix<const T>& b);

  Verdict check(const DenseMatrix<const T>& c) const;

 private:
  HostArray<double> r_;
  Expected times_r_;
  std::vector<std::int64_t> sampled_rows_;
  std::vector<Expected> samples_;
};

}  // namespace sparsemark::detail
