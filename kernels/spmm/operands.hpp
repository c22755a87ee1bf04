#pragma once

#include "kernels/spmv/product.hpp"

namespace sparsemark::detail {

/// The operands of Y = αAX + βY. A stride is from one vector to the next, or from one row to the next.
template <class Scalar>
struct Products {
  Scalar alpha;
  const Scalar* x;
  std::int64_t x_stride;
  Scalar beta;
  Scalar* y;
  std::int64_t y_stride;
  int vectors;
};

/// A Pack for each of a few vectors, with the arithmetic that `sum_steps` needs.
template <class Values, int Count>
struct Several {
  Values of[Count];

  template <class Make>
  KOKKOS_FORCEINLINE_FUNCTION static Several from(const Make& make) {
    Several made;
    SPARSEMARK_UNROLL
    for (int v = 0; v < Count; ++v) made.of[v] = make(v);
    return made;
  }
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static Several broadcast(T value) {
    return from([&](int) { return Values::broadcast(value); });
  }
  KOKKOS_FORCEINLINE_FUNCTION Several operator*(const Several& other) const {
    return from([&](int v) { return of[v] * other.of[v]; });
  }
  KOKKOS_FORCEINLINE_FUNCTION void operator+=(const Several& other) {
    SPARSEMARK_UNROLL
    for (int v = 0; v < Count; ++v) of[v] += other.of[v];
  }
};

}  // namespace sparsemark::detail
