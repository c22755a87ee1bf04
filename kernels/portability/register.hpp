#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define SPARSEMARK_UNROLL _Pragma("unroll")
#define SPARSEMARK_ROLLED _Pragma("unroll 1")
#elif defined(__NVCC__)
#define SPARSEMARK_UNROLL  // nvcc and its host compiler each warn of the other's pragma.
#define SPARSEMARK_ROLLED
#else
#define SPARSEMARK_UNROLL _Pragma("GCC unroll 16")
#define SPARSEMARK_ROLLED
#endif

// Marks the outermost function of a kernel. A Pack that crosses a call leaves its registers, so all is inlined.
#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
#define SPARSEMARK_KERNEL KOKKOS_FORCEINLINE_FUNCTION
#else
#define SPARSEMARK_KERNEL __attribute__((flatten))
#endif

namespace sparsemark::detail {

/// An index with every bit set marks padding. A gather gives 0 for it without reading, so that an infinity or a NaN
/// elsewhere in x cannot leak into a row.
template <class Index>
inline constexpr Index no_index = static_cast<Index>(-1);

/// Reads a value that is used once, so that it does not push x out of a GPU's caches.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T read_once(const T* at) {
#if defined(__CUDA_ARCH__)
  return __ldcs(at);
#elif defined(__HIP_DEVICE_COMPILE__)
  return __builtin_nontemporal_load(at);
#else
  return *at;
#endif
}

/// Asks a CPU for the line that a stream will reach shortly; its own prefetcher stops at each page. Never faults.
KOKKOS_FORCEINLINE_FUNCTION void prefetch_stream([[maybe_unused]] const void* at) {
#if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
  constexpr std::uintptr_t bytes_ahead = 2048;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie past the array, where a pointer may not go.
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(at) + bytes_ahead));
#endif
}

/// One value, with the operations that a Pack needs of a register. Bit i of a mask stands for lane i.
template <class T>
struct ScalarRegister {
  static constexpr int lanes = 1;
  using Value = T;

  KOKKOS_FORCEINLINE_FUNCTION static Value broadcast(T value) { return value; }
  KOKKOS_FORCEINLINE_FUNCTION static Value stream(const T* at) { return read_once(at); }
  KOKKOS_FORCEINLINE_FUNCTION static Value load(const T* base, std::int64_t at, std::uint32_t mask) {
    return (mask & 1U) != 0 ? base[at] : T(0);
  }
  KOKKOS_FORCEINLINE_FUNCTION static void store(T* base, std::int64_t at, std::uint32_t mask, Value value) {
    if ((mask & 1U) != 0) base[at] = value;
  }
  /// The first half of a gather. A GPU starts several of these before it waits for any.
  template <class Index>
  KOKKOS_FORCEINLINE_FUNCTION static Index fetch(const Index* indices) {
    return read_once(indices);
  }
  template <class Index>
  KOKKOS_FORCEINLINE_FUNCTION static Value gather(const T* base, Index index) {
    return index != no_index<Index> ? base[index] : T(0);
  }
  KOKKOS_FORCEINLINE_FUNCTION static T lane(Value value, int /*lane*/) { return value; }
};

/// The widest register that the compiler's target has for T.
template <class T>
struct HostRegister : ScalarRegister<T> {};

}  // namespace sparsemark::detail

// GPU compilers also compile host kernels for the device, where these intrinsics do not exist.
#if defined(__AVX2__) && !defined(KOKKOS_ENABLE_CUDA) && !defined(KOKKOS_ENABLE_HIP)
#include "kernels/portability/register_x86.hpp"
#endif
