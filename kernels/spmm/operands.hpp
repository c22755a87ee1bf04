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

}  // namespace sparsemark::detail
