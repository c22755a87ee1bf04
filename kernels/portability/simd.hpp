#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <cstring>

#include "kernels/portability/macros.hpp"
#include "kernels/portability/traits.hpp"

namespace sparsemark::detail {

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
inline constexpr int simd_bytes = 16;
#elif defined(__AVX512F__) || __ARM_FEATURE_SVE_BITS == 512
inline constexpr int simd_bytes = 64;
#elif defined(__AVX__) || __ARM_FEATURE_SVE_BITS == 256
inline constexpr int simd_bytes = 32;
#else
inline constexpr int simd_bytes = 16;
#endif

/// Neighbouring values that one instruction loads: a SIMD register on a CPU, and 16 bytes on a GPU, where the values of
/// a Pack lie apart. Indexed by constants, it stays in registers.
template <class T>
struct alignas(simd_bytes) Simd {
  static constexpr int size = simd_bytes / sizeof(T);

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
  T value[size];

  KOKKOS_FORCEINLINE_FUNCTION void add_product(T factor, const Simd& other) {
    SPARSEMARK_UNROLL
    for (int i = 0; i < size; ++i) value[i] += factor * other.value[i];
  }
#else
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from an alias of a dependent type.
  typedef T Register __attribute__((vector_size(simd_bytes)));
  Register value;

  KOKKOS_FORCEINLINE_FUNCTION void add_product(T factor, const Simd& other) { value += factor * other.value; }
#endif
};

/// Whether a Simd may be read or written at `values` and at each multiple of `stride` past it. A CPU takes any place.
template <class Space, class T>
KOKKOS_FORCEINLINE_FUNCTION bool is_simd_aligned(const T* values, std::int64_t stride) {
  return !on_gpu<Space> || (reinterpret_cast<std::uintptr_t>(values) % simd_bytes == 0 && stride % Simd<T>::size == 0);
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION Simd<T> load_simd(const T* at) {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  return *reinterpret_cast<const Simd<T>*>(at);
#else
  Simd<T> simd;
  memcpy(&simd.value, at, simd_bytes);
  return simd;
#endif
}

/// Loads one value, or a Simd of them, for use one by one.
template <int Count, class T>
KOKKOS_FORCEINLINE_FUNCTION void load_values(T (&values)[Count], const T* from) {
  if constexpr (Count == 1) {
    values[0] = *from;
  } else {
    const Simd<T> simd = load_simd(from);
    SPARSEMARK_UNROLL
    for (int i = 0; i < Count; ++i) values[i] = simd.value[i];
  }
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION void store_simd(T* at, const Simd<T>& simd) {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  *reinterpret_cast<Simd<T>*>(at) = simd;
#else
  memcpy(at, &simd.value, simd_bytes);
#endif
}

/// Starts to copy one value or one Simd into team scratch. NVIDIA's GPUs since Ampere do that behind the thread's back
/// and without its registers; everything else has finished on return.
template <int Count, class T>
KOKKOS_FORCEINLINE_FUNCTION void start_copy(T* scratch, const T* from) {
  static_assert(Count == 1 || Count == Simd<T>::size);
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  const auto to = static_cast<unsigned>(__cvta_generic_to_shared(scratch));
  if constexpr (Count == 1) {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" : : "r"(to), "l"(from), "n"(sizeof(T)) : "memory");
  } else {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" : : "r"(to), "l"(from) : "memory");
  }
#else
  if constexpr (Count == 1) {
    *scratch = *from;
  } else {
    store_simd(scratch, load_simd(from));
  }
#endif
}

/// Waits for the copies that this thread has started. Other threads see them after a barrier.
KOKKOS_FORCEINLINE_FUNCTION void finish_copies() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" : : : "memory");
#endif
}

/// A GPU's shared memory is level 0. A CPU's two levels are the same memory, but only level 1 may be large.
template <class Space>
inline constexpr int scratch_level = on_gpu<Space> ? 0 : 1;

/// The scratch to ask for, so that `aligned_scratch` can give `count` values.
template <class T>
KOKKOS_FUNCTION constexpr int scratch_bytes_for(int count) {
  return count * static_cast<int>(sizeof(T)) + 128;
}

/// The team's scratch from the start of a line of 128 bytes, which on a GPU is the first bank.
template <class Space, class T, class Member>
KOKKOS_FORCEINLINE_FUNCTION T* aligned_scratch(const Member& team, int count) {
  constexpr int level = scratch_level<Space>;
  char* const start = static_cast<char*>(team.team_scratch(int{level}).get_shmem(scratch_bytes_for<T>(count)));
#if defined(__CUDA_ARCH__)
  __builtin_assume(__isShared(start));  // Or every load would first ask which memory it is in.
#endif
  return reinterpret_cast<T*>(start + -reinterpret_cast<std::uintptr_t>(start) % 128);
}

}  // namespace sparsemark::detail
