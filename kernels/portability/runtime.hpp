#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <string>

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

}  // namespace sparsemark::detail
