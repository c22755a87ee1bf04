#pragma once
// What a launch tells the compiler about its registers, for the GPU architecture that is being compiled for.

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <initializer_list>

namespace sparsemark::detail {

struct GpuTarget {
  int resident_threads;  ///< on a multiprocessor, or on an AMD compute unit
  /// Whether the second launch bound counts teams. On AMD's GPUs it counts wavefronts on each execution unit.
  bool bounds_count_teams;
};

/// `arch` is as in __CUDA_ARCH__. One that is not listed gets the least that any has.
constexpr GpuTarget nvidia_target(int arch) {
  if ((arch >= 300 && arch <= 720) || arch == 800 || arch == 900 || arch == 1000 || arch == 1030) return {2048, true};
  return {(arch >= 860 && arch <= 890) || arch == 1200 || arch == 1210 ? 1536 : 1024, true};
}

inline constexpr GpuTarget amd_target{2048, false};

// The bounds are part of a kernel's name, so the host's pass and the device's must agree. That rules out __CUDA_ARCH__.
#if defined(__CUDA_ARCH_LIST__)
inline constexpr GpuTarget gpu_target = [] {
  int threads = 2048;
  for (const int arch : {__CUDA_ARCH_LIST__}) threads = std::min(threads, nvidia_target(arch).resident_threads);
  return GpuTarget{threads, true};
}();
#elif defined(KOKKOS_ENABLE_HIP)
inline constexpr GpuTarget gpu_target = amd_target;
#elif defined(KOKKOS_IMPL_ARCH_NVIDIA_GPU)
inline constexpr GpuTarget gpu_target = nvidia_target(10 * KOKKOS_IMPL_ARCH_NVIDIA_GPU);
#else
inline constexpr GpuTarget gpu_target = nvidia_target(0);
#endif

struct Bounds {
  unsigned most_threads;
  unsigned fewest_resident;
};

/// Bounds that leave registers for so many teams on a multiprocessor, or for as many as the target holds.
///
/// The compiler goes by the product of the two bounds. Kokkos refuses a launch unless the second bound's count of teams
/// fits the device, scratch included. So the first bound carries as much of the product as it can, and the device then
/// keeps as many teams resident as fit.
constexpr Bounds launch_bounds(const GpuTarget& target, int team_size, int resident_teams) {
  constexpr unsigned largest_team = 1024;
  if (resident_teams == 0) return {static_cast<unsigned>(team_size), 0};
  const unsigned threads = std::max(team_size, std::min(team_size * resident_teams, target.resident_threads));
  if (threads > largest_team && target.bounds_count_teams) return {threads / 2, 2};
  return {std::min(threads, largest_team), 1};
}

template <int TeamSize, int ResidentTeams>
using LaunchBoundsFor = Kokkos::LaunchBounds<launch_bounds(gpu_target, TeamSize, ResidentTeams).most_threads,
                                             launch_bounds(gpu_target, TeamSize, ResidentTeams).fewest_resident>;

}  // namespace sparsemark::detail
