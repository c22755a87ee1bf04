#pragma once
// The GPUs of this node. None of this needs a running Kokkos. Failures throw std::runtime_error.

#include <vector>

#include "kernels/portability/device_listing.hpp"
#include "kernels/portability/gpu_calls.hpp"

namespace sparsemark::detail {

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
