#include "operations/dense/operation.hpp"

#include <KokkosBlas3_gemm.hpp>

#include "harness/device/space.hpp"

namespace sparsemark::detail {
namespace {

template <class T>
auto view_of(const DenseMatrix<T>& matrix) {
  using Device = Kokkos::Device<device::Space, device::Space::memory_space>;
  return Kokkos::View<T**, Kokkos::LayoutRight, Device, Kokkos::MemoryTraits<Kokkos::Unmanaged>>(
      matrix.values, matrix.rows, matrix.cols);
}

}  // namespace

template <class T>
void kokkos_kernels_gemm(const Gemm<T>& gemm) {
  KokkosBlas::gemm("N", "N", T(1), view_of(gemm.a), view_of(gemm.b), T(gemm.adds ? 1 : 0), view_of(gemm.c));
}

template void kokkos_kernels_gemm(const Gemm<double>&);
template void kokkos_kernels_gemm(const Gemm<float>&);

}  // namespace sparsemark::detail
