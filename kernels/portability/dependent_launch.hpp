#pragma once
// CUDA's programmatic dependent launch. A kernel is made ready while the one before it in the stream ends, and waits
// for that one's writes in its first instruction. Queued through the driver, this takes a quarter off a small product.

#include "kernels/portability/gpu_calls.hpp"

#if defined(KOKKOS_ENABLE_CUDA) && CUDART_VERSION >= 12050
#define SPARSEMARK_DEPENDENT_LAUNCH
#include <cuda.h>
#endif

namespace sparsemark::detail {

/// Returns `index` once all earlier work in the stream can be read. Every load must depend on the result, since a
/// compiler may move a read-only load above the wait. ci/checks/load_order.py sees that none has been moved.
KOKKOS_FORCEINLINE_FUNCTION unsigned after_earlier_work(unsigned index) {
#if defined(SPARSEMARK_DEPENDENT_LAUNCH) && defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" : "+r"(index) : : "memory");
#endif
  return index;
}

#if defined(SPARSEMARK_DEPENDENT_LAUNCH)

/// A __global__ function that begins with `after_earlier_work`, for any of this process's GPUs.
class DependentKernel {
 public:
  explicit DependentKernel(const void* entry) {
    cudaFuncAttributes compiled{};
    require_success(cudaFuncGetAttributes(&compiled, entry));
    require_success(cudaGetKernel(&kernel_, entry));
    waits_ = compiled.ptxVersion >= 90;
  }

  /// The stream's GPU must be the current one.
  void launch(cudaStream_t stream, unsigned teams, unsigned team_size, void** arguments) const {
    // Unlike the runtime, the driver does not give a new thread its context.
    [[maybe_unused]] static thread_local const bool has_context = (make_gpu_current(current_gpu()), true);
    static const auto queue = from_driver<decltype(&cuLaunchKernelEx)>("cuLaunchKernelEx");
    CUlaunchAttribute early{};
    early.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
    early.value.programmaticStreamSerializationAllowed = 1;
    const CUlaunchConfig config{teams, 1, 1, team_size, 1, 1, 0, stream, &early, waits_ ? 1U : 0U};
    const CUresult result = queue(&config, reinterpret_cast<CUfunction>(kernel_), arguments, nullptr);
    if (result == CUDA_SUCCESS) return;
    const char* text = nullptr;
    from_driver<decltype(&cuGetErrorString)>("cuGetErrorString")(result, &text);
    throw std::runtime_error(text != nullptr ? text : "a launch failed");
  }

 private:
  /// Linking the driver would keep the program from starting on a machine without one.
  template <class Function>
  static Function from_driver(const char* name) {
    void* address = nullptr;
    require_success(cudaGetDriverEntryPointByVersion(name, &address, 12000, cudaEnableDefault));
    return reinterpret_cast<Function>(address);
  }

  cudaKernel_t kernel_ = nullptr;
  bool waits_ = false;
};

#endif

}  // namespace sparsemark::detail
