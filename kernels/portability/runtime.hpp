#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <string>
#include <type_traits>

#include "kernels/portability/gpu_calls.hpp"
#include "kernels/portability/gpu_description.hpp"

namespace sparsemark::detail {

inline std::string kokkos_version() {
  return std::to_string(KOKKOS_VERSION / 10000) + "." + std::to_string(KOKKOS_VERSION / 100 % 100) + "." +
         std::to_string(KOKKOS_VERSION % 100);
}

#if defined(SPARSEMARK_GPU)

/// The current GPU. Needs no running Kokkos, which would abort without one; throws std::runtime_error instead.
inline GpuDescription describe_gpu() {
  int device = 0;
  int version = 0;
  GpuProperties gpu{};
  require_success(SPARSEMARK_GPU(GetDevice)(&device));
  require_success(SPARSEMARK_GPU(GetDeviceProperties)(&gpu, device));
  require_success(SPARSEMARK_GPU(DriverGetVersion)(&version));
#if defined(KOKKOS_ENABLE_CUDA)
  const std::string driver = "CUDA " + std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
#else
  const std::string driver = "HIP " + std::to_string(version);
#endif
  return {gpu.name,
          driver,
          static_cast<std::int64_t>(gpu.totalGlobalMem),
          caches_of(gpu),
          gpu.multiProcessorCount,
          gpu.maxThreadsPerMultiProcessor};
}

#else

inline GpuDescription describe_gpu() { return {}; }

#endif

/// Whether Kokkos takes the device's memory from a stream-ordered pool. Other processes cannot open such memory by the
/// handles that a GPU-aware MPI passes between ranks.
#if (defined(KOKKOS_ENABLE_CUDA) && defined(KOKKOS_ENABLE_IMPL_CUDA_MALLOC_ASYNC)) || \
    (defined(KOKKOS_ENABLE_HIP) && defined(KOKKOS_ENABLE_IMPL_HIP_MALLOC_ASYNC))
inline constexpr bool pools_device_memory = true;
#else
inline constexpr bool pools_device_memory = false;
#endif

#if defined(KOKKOS_ENABLE_CUDA)

/// Kokkos 3 asks for the least L1 cache on the whole device, at its start and with each instance that it makes. That
/// binds other libraries' kernels too, and halves the speed of cuSPARSE on a random matrix.
inline void restore_device_defaults() {
  if (KOKKOS_VERSION >= 40000) return;
  cudaFuncCache preference = cudaFuncCachePreferNone;
  require_success(cudaDeviceGetCacheConfig(&preference));
  if (preference == cudaFuncCachePreferShared) require_success(cudaDeviceSetCacheConfig(cudaFuncCachePreferNone));
}

inline void* native_stream(const Kokkos::Cuda& space) { return space.cuda_stream(); }

#elif defined(KOKKOS_ENABLE_HIP)

inline void restore_device_defaults() {}

inline void* native_stream(const Kokkos::DefaultExecutionSpace& space) { return space.hip_stream(); }

#else

inline void restore_device_defaults() {}

#endif

template <class HostExecutionSpace>
void* native_stream(const HostExecutionSpace& /*space*/) {
  return nullptr;
}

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
