#pragma once
// Launches straight through CUDA's, HIP's or OpenMP's runtime, for a kernel that needs nothing of Kokkos but its index.
// A small product takes as long as its launch, and Kokkos's dispatch would add a fifth to that.

#include <string_view>

#include "kernels/portability/dependent_launch.hpp"
#include "kernels/portability/launch_bounds.hpp"
#include "kernels/portability/runtime.hpp"

namespace sparsemark::detail {

#if defined(SPARSEMARK_GPU)

template <unsigned MostThreads, unsigned FewestResident, int TeamSize, class Kernel>
__global__ __launch_bounds__(MostThreads, FewestResident) void run_threads(const Kernel kernel) {
  kernel.on_gpu_thread(std::int64_t{after_earlier_work(blockIdx.x)} * TeamSize + threadIdx.x);
}

/// Queues `kernel.on_gpu_thread(i)` on `space`, for each thread of so many teams. A Kokkos tool sees a parallel_for.
template <int TeamSize, int ResidentTeams, class Space, class Kernel>
void launch_natively(const Space& space, std::string_view label, int teams, const Kernel& kernel) {
  constexpr Bounds bounds = launch_bounds(gpu_target, TeamSize, ResidentTeams);
  const auto entry = run_threads<bounds.most_threads, bounds.fewest_resident, TeamSize, Kernel>;
  const bool watched = Kokkos::Profiling::profileLibraryLoaded();
  std::uint64_t id = 0;
  if (watched)
    Kokkos::Profiling::beginParallelFor(std::string(label), Kokkos::Profiling::Experimental::device_id(space), &id);
  if (const int gpu = space.SPARSEMARK_GPU(_device)(); gpu != current_gpu()) make_gpu_current(gpu);
  restore_device_defaults();
  void* arguments[] = {const_cast<Kernel*>(&kernel)};
#if defined(SPARSEMARK_DEPENDENT_LAUNCH)
  static const DependentKernel loaded(reinterpret_cast<const void*>(entry));
  loaded.launch(space.cuda_stream(), teams, TeamSize, arguments);
#else
  require_success(SPARSEMARK_GPU(LaunchKernel)(reinterpret_cast<const void*>(entry), dim3(teams), dim3(TeamSize),
                                               arguments, 0, space.SPARSEMARK_GPU(_stream)()));
#endif
  if (watched) Kokkos::Profiling::endParallelFor(id);
}

#else

template <int TeamSize, int ResidentTeams, class Space, class Kernel>
void launch_natively(const Space& space, std::string_view label, int teams, const Kernel& kernel);

#endif

/// Runs `Call{kernel}(thread)` for so many host threads, and waits. False, with nothing run, if the space is not
/// OpenMP's. The threads are given only scalars: a struct would reach them through one more cache miss.
template <class Call, class Space, class Kernel>
bool run_natively([[maybe_unused]] const Space& space, [[maybe_unused]] int threads,
                  [[maybe_unused]] const Kernel* kernel) {
#if defined(KOKKOS_ENABLE_OPENMP) && defined(_OPENMP)
  if constexpr (std::is_same_v<Space, Kokkos::OpenMP>) {
#pragma omp parallel for schedule(static, 1) num_threads(space.concurrency()) firstprivate(kernel)
    for (int thread = 0; thread < threads; ++thread) Call{kernel}(thread);
    return true;
  }
#endif
  return false;
}

}  // namespace sparsemark::detail
