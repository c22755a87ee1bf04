#pragma once

#include <Kokkos_Core.hpp>

namespace sparsemark::detail {

/// Host memory that kernels in `Space` can write, and that the link can reach without a staging copy.
template <class Space>
struct Pinned {
  using type = Kokkos::HostSpace;
};

#if defined(KOKKOS_ENABLE_CUDA)
template <>
struct Pinned<Kokkos::Cuda> {
  using type = Kokkos::CudaHostPinnedSpace;
};
#elif defined(KOKKOS_ENABLE_HIP) && KOKKOS_VERSION >= 40000
template <>
struct Pinned<Kokkos::HIP> {
  using type = Kokkos::HIPHostPinnedSpace;
};
#elif defined(KOKKOS_ENABLE_HIP)
template <>
struct Pinned<Kokkos::Experimental::HIP> {
  using type = Kokkos::Experimental::HIPHostPinnedSpace;
};
#endif

template <class Space>
using PinnedSpace = typename Pinned<Space>::type;

}  // namespace sparsemark::detail
