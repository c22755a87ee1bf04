#pragma once
// CUDA's and HIP's runtimes, which differ in their prefix alone. SPARSEMARK_GPU is defined only in a build for one.

#include <Kokkos_Core.hpp>
#include <stdexcept>

#include "kernels/portability/amd_caches.hpp"

#if defined(KOKKOS_ENABLE_CUDA)
#define SPARSEMARK_GPU(name) cuda##name
#elif defined(KOKKOS_ENABLE_HIP)
#define SPARSEMARK_GPU(name) hip##name
#endif

#if defined(SPARSEMARK_GPU)
namespace sparsemark::detail {

#if defined(KOKKOS_ENABLE_CUDA)
using GpuProperties = cudaDeviceProp;

inline GpuCaches caches_of(const GpuProperties& gpu) { return {gpu.l2CacheSize, 0}; }
#else
using GpuProperties = hipDeviceProp_t;

inline GpuCaches caches_of(const GpuProperties& gpu) {
  return amd_caches(gpu.gcnArchName, gpu.l2CacheSize, gpu.multiProcessorCount);
}
#endif
using GpuStream = SPARSEMARK_GPU(Stream_t);

inline void require_success(SPARSEMARK_GPU(Error_t) error) {
  if (error != SPARSEMARK_GPU(Success)) throw std::runtime_error(SPARSEMARK_GPU(GetErrorString)(error));
}

}  // namespace sparsemark::detail
#endif
