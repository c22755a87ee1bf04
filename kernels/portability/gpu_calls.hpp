#pragma once
// CUDA's and HIP's runtimes, which differ in their prefix alone. SPARSEMARK_GPU is defined only in a build for one.

#include <Kokkos_Core.hpp>
#include <stdexcept>
#include <vector>

#include "kernels/portability/gpu_description.hpp"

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

namespace sparsemark::detail {

// The GPUs of this node. None of this needs a running Kokkos. Failures throw std::runtime_error.

#if defined(SPARSEMARK_GPU)

inline std::vector<DeviceListing> gpu_inventory() {
  int count = 0;
  require_success(SPARSEMARK_GPU(GetDeviceCount)(&count));
  std::vector<DeviceListing> gpus;
  for (int index = 0; index < count; ++index) {
    GpuProperties gpu{};
    char address[32] = {};
    require_success(SPARSEMARK_GPU(GetDeviceProperties)(&gpu, index));
    require_success(SPARSEMARK_GPU(DeviceGetPCIBusId)(address, sizeof address, index));
    gpus.push_back({index, gpu.name, address, static_cast<std::int64_t>(gpu.totalGlobalMem),
                    caches_of(gpu).last_bytes(), gpu.multiProcessorCount, gpu.warpSize, gpu.maxThreadsPerBlock,
                    static_cast<std::int64_t>(gpu.sharedMemPerBlock)});
  }
  return gpus;
}

inline int current_gpu() {
  int index = 0;
  require_success(SPARSEMARK_GPU(GetDevice)(&index));
  return index;
}

inline void make_gpu_current(int index) { require_success(SPARSEMARK_GPU(SetDevice)(index)); }

#else

inline std::vector<DeviceListing> gpu_inventory() { return {}; }
inline int current_gpu() { return 0; }
inline void make_gpu_current(int /*index*/) {}

#endif

}  // namespace sparsemark::detail
