#pragma once
// A lane group is Shape::max_lanes neighbouring threads of a team: part or all of a GPU's warp or wavefront, and one
// thread on a CPU. They exchange values without a barrier for the team. All threads of a group must make each call.

#include "kernels/portability/traits.hpp"

namespace sparsemark::detail {

/// The value of the lane `distance` below this one, or this lane's own if there is none.
template <class Space, class T>
KOKKOS_FORCEINLINE_FUNCTION T from_lane_below(T value, [[maybe_unused]] int distance) {
#if defined(__CUDA_ARCH__)
  return __shfl_up_sync(~0U, value, distance, Shape<Space>::max_lanes);
#elif defined(__HIP_DEVICE_COMPILE__)
  return __shfl_up(value, distance, Shape<Space>::max_lanes);
#else
  return value;
#endif
}

/// How many lanes below this one the nearest is whose `flag` is set, counting this one as 0. Lane 0 counts as set.
template <class Space>
KOKKOS_FORCEINLINE_FUNCTION int lanes_since([[maybe_unused]] bool flag, [[maybe_unused]] int lane) {
  static_assert(!on_gpu<Space> || Shape<Space>::max_lanes == 32, "a whole NVIDIA warp, or half of a wide wavefront");
#if defined(__CUDA_ARCH__)
  return __clz((__ballot_sync(~0U, flag) | 1) << (31 - lane));
#elif defined(__HIP_DEVICE_COMPILE__)
  return __builtin_clz((static_cast<unsigned>(__ballot(flag) >> (__lane_id() - lane)) | 1) << (31 - lane));
#else
  return 0;
#endif
}

/// The sum over each run of `lanes` (a power of two) within the group. Every lane gets its run's.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T sum_over_lanes(T value, [[maybe_unused]] int lanes) {
#if defined(__CUDA_ARCH__)
  for (int distance = lanes / 2; distance > 0; distance /= 2) value += __shfl_xor_sync(~0U, value, distance);
#elif defined(__HIP_DEVICE_COMPILE__)
  for (int distance = lanes / 2; distance > 0; distance /= 2) value += __shfl_xor(value, distance);
#endif
  return value;
}

/// What each lane has written to the group's scratch, the others can now read.
KOKKOS_FORCEINLINE_FUNCTION void lane_barrier() {
#if defined(__CUDA_ARCH__)
  __syncwarp();
#elif defined(__HIP_DEVICE_COMPILE__)
  __threadfence_block();
  __builtin_amdgcn_wave_barrier();
#endif
}

template <class Space>
inline constexpr int lane_groups = Shape<Space>::team_size / Shape<Space>::max_lanes;

/// Fast memory for the team: `Count` values for each of its lane groups. Calls with the same arguments share it.
template <class Space, class T, int Count>
KOKKOS_FORCEINLINE_FUNCTION T* team_scratch() {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  __shared__ T scratch[lane_groups<Space> * Count];
#else
  static thread_local T scratch[lane_groups<Space> * Count];
#endif
  return scratch;
}

KOKKOS_FORCEINLINE_FUNCTION int count_bits(unsigned bits) {
#if defined(__CUDA_ARCH__)
  return __popc(bits);
#else
  return __builtin_popcount(bits);
#endif
}

/// A run of 2^bits lanes within a group. All of them must make each call, but other runs may be elsewhere in the code.
template <class Space>
class LaneRun {
 public:
  /// For the thread that has this item, in a launch with one item a thread.
  KOKKOS_FORCEINLINE_FUNCTION LaneRun(std::int64_t item, int bits)
      : own(on_gpu<Space> ? static_cast<int>(item) & ((1 << bits) - 1) : 0),
        bits_(bits),
        first_((static_cast<int>(item) & (Shape<Space>::max_lanes - 1)) - own) {}

  KOKKOS_FORCEINLINE_FUNCTION int count() const { return on_gpu<Space> ? 1 << bits_ : 1; }

  /// These two give every lane the same bits.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T sum(T value) const {
    for (int distance = count() / 2; distance > 0; distance /= 2) value += from_partner(value, distance);
    return value;
  }
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T greatest(T value) const {
    for (int distance = count() / 2; distance > 0; distance /= 2) {
      const T other = from_partner(value, distance);
      value = other > value ? other : value;
    }
    return value;
  }

  /// The lanes that want a place get one each from `next` on, in their order, and `next` moves past them.
  template <class Index>
  KOKKOS_FORCEINLINE_FUNCTION Index take_place(bool wanted, Index& next) const {
    const unsigned wishes = flags(wanted);
    const Index place = next + (on_gpu<Space> ? count_bits(wishes & ((1U << own) - 1)) : 0);
    next += on_gpu<Space> ? count_bits(wishes) : wishes;
    return place;
  }

  /// What each lane has written, the others can now read.
  KOKKOS_FORCEINLINE_FUNCTION void barrier() const {
#if defined(__CUDA_ARCH__)
    __syncwarp(all() << first_);
#else
    lane_barrier();
#endif
  }

  int own;  ///< this lane's place in the run

 private:
  KOKKOS_FORCEINLINE_FUNCTION unsigned all() const { return ~0U >> (32 - count()); }

  KOKKOS_FORCEINLINE_FUNCTION unsigned flags(bool flag) const {
#if defined(__CUDA_ARCH__)
    return __ballot_sync(all() << first_, flag) >> first_ & all();
#elif defined(__HIP_DEVICE_COMPILE__)
    return static_cast<unsigned>(__ballot(flag) >> (__lane_id() - own)) & all();
#else
    return flag ? 1 : 0;
#endif
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T from_partner(T value, [[maybe_unused]] int distance) const {
#if defined(__CUDA_ARCH__)
    return __shfl_xor_sync(all() << first_, value, distance);
#elif defined(__HIP_DEVICE_COMPILE__)
    return __shfl_xor(value, distance);
#else
    return value;
#endif
  }

  int bits_;
  int first_;  ///< the run's first lane, in its group
};

}  // namespace sparsemark::detail
