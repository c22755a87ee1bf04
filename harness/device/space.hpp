#pragma once
// For the few files that include Kokkos: the way from device.hpp's arrays to Views.

#include "harness/device/device.hpp"
#include "kernels/views.hpp"

namespace sparsemark::detail::device {

using Space = Kokkos::SPARSEMARK_SPACE;
using Csr = CsrMatrix<Space, double>;

inline Csr views_of(const Matrix& a) {
  return {a.rows, a.cols, decltype(Csr::offsets)(a.offsets.get(), a.rows + 1),
          decltype(Csr::columns)(a.columns.get(), a.entries), decltype(Csr::values)(a.values.get(), a.entries)};
}

}  // namespace sparsemark::detail::device
