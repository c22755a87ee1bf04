#pragma once

#include <Kokkos_Core.hpp>
#include <string>
#include <type_traits>

#include "kernels/portability/runtime.hpp"

namespace sparsemark::detail {

/// Kokkos::parallel_for over teams, with the split between L1 cache and scratch left to the driver.
///
/// Before version 4, Kokkos asks for the least L1 both on the whole device and for each team kernel at its first
/// launch. That halves the speed of a product with scattered columns, so both requests are withdrawn.
template <class Policy, class Kernel>
void launch_teams(const std::string& label, const Policy& policy, const Kernel& kernel) {
  Kokkos::parallel_for(label, policy, kernel);
#if defined(KOKKOS_ENABLE_CUDA) && KOKKOS_VERSION < 40000
  if constexpr (std::is_same_v<typename Policy::execution_space, Kokkos::Cuda>) {
    using Launch = Kokkos::Impl::CudaParallelLaunch<Kokkos::Impl::ParallelFor<Kernel, Policy, Kokkos::Cuda>,
                                                    typename Policy::launch_bounds>;
    static const cudaError_t withdrawn = cudaFuncSetCacheConfig(Launch::get_kernel_func(), cudaFuncCachePreferNone);
    require_success(withdrawn);
    restore_device_defaults();
  }
#endif
}

}  // namespace sparsemark::detail
