#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <type_traits>

namespace sparsemark::detail {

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

/// The same where a warp reads whole cache lines, so that they need not pass through L1 at all.
/// Nothing may write the value during the launch.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T read_past_l1(const T* at) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
  T value;
  if constexpr (std::is_same_v<T, double>) {
    asm("ld.global.nc.L1::no_allocate.f64 %0, [%1];" : "=d"(value) : "l"(at));
  } else if constexpr (std::is_same_v<T, std::int32_t>) {
    asm("ld.global.nc.L1::no_allocate.s32 %0, [%1];" : "=r"(value) : "l"(at));
  } else if constexpr (std::is_same_v<T, std::uint16_t>) {
    asm("ld.global.nc.L1::no_allocate.u16 %0, [%1];" : "=h"(value) : "l"(at));
  } else {
    value = read_once(at);
  }
  return value;
#else
  return read_once(at);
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

}  // namespace sparsemark::detail
