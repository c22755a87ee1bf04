#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "kernels/portability/macros.hpp"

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

/// Reads a value through the caches. Nothing may write it during the launch, which lets nvcc start the load early.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T read_unchanging(const T* at) {
#if defined(__CUDA_ARCH__)
  return __ldg(at);
#else
  return *at;
#endif
}

/// An address in a GPU's memory. nvcc would otherwise work it out afresh for each masked load, in ten instructions.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T* kept_in_register(T* address) {
#if defined(__CUDA_ARCH__) && defined(__NVCC__)
  asm volatile("" : "+l"(address));
  __builtin_assume(__isGlobal(address));
#endif
  return address;
}

/// As many values as a GPU thread can load in one instruction.
template <class T>
struct alignas(16) Bundle {
  static constexpr int size = 16 / sizeof(T);

  T item[size];
};

/// Reads what is used once, where a warp reads whole cache lines, so that they need not pass through L1 at all.
/// Nothing may write the value during the launch.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T read_past_l1(const T* at) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
  T value;
  if constexpr (sizeof(T) == 16) {
    std::uint32_t words[4];
    // Volatile, or the compiler moves it down to its first use.
    asm volatile("ld.global.nc.L1::no_allocate.v4.b32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                 : "l"(at));
    memcpy(&value, words, sizeof(T));
  } else if constexpr (std::is_same_v<T, double>) {
    asm("ld.global.nc.L1::no_allocate.f64 %0, [%1];" : "=d"(value) : "l"(at));
  } else if constexpr (std::is_same_v<T, float>) {
    asm("ld.global.nc.L1::no_allocate.f32 %0, [%1];" : "=f"(value) : "l"(at));
  } else if constexpr (std::is_same_v<T, std::int32_t>) {
    asm("ld.global.nc.L1::no_allocate.s32 %0, [%1];" : "=r"(value) : "l"(at));
  } else if constexpr (std::is_same_v<T, std::uint16_t>) {
    asm("ld.global.nc.L1::no_allocate.u16 %0, [%1];" : "=h"(value) : "l"(at));
  } else {
    value = read_once(at);
  }
  return value;
#else
  if constexpr (std::is_arithmetic_v<T>) {
    return read_once(at);
  } else {
    return *at;
  }
#endif
}

/// How a CPU core best reads from memory. A Xeon gains from several pages at once and from a line far ahead in L2; an
/// EPYC loses by a second page, and gains most from a near line in L1. Arm's cores get the EPYC's plainer form.
struct HostStreams {
#if defined(__SSE4A__) || defined(__aarch64__)  // Only AMD's processors have SSE4a.
  static constexpr bool spread = false;
  static constexpr std::int64_t bytes_ahead = 768;
  static constexpr int level = 1;
#else
  static constexpr bool spread = true;
  static constexpr std::int64_t bytes_ahead = 4096;
  static constexpr int level = 2;
#endif
  /// Whether asking so far ahead for values, indices and vectors gains anything. From Zen 4 on, it slows a product.
#if defined(__SSE4A__) && defined(__AVX512F__)
  static constexpr bool need_asking = false;
#else
  static constexpr bool need_asking = true;
#endif
  /// Whether a matrix that comes from memory is asked for pages ahead, in L2. Zen 5 gains a fifth by that.
#if defined(__SSE4A__) && defined(__AVX512VP2INTERSECT__)
  static constexpr bool asks_far = true;
#else
  static constexpr bool asks_far = false;
#endif
  /// Whether a kernel with dozens of streams asks for them in L2. In L1 they would evict one another.
  static constexpr bool many_in_l2 = spread || !need_asking;
};

/// Asks a CPU to have the line so many bytes past `at` in its cache of that level. Never faults.
template <int Level>
KOKKOS_FORCEINLINE_FUNCTION void prefetch_ahead([[maybe_unused]] const void* at, [[maybe_unused]] std::int64_t bytes) {
#if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie past the array, where a pointer may not go.
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(at) + bytes), 0, 4 - Level);
#endif
}

/// The line that a stream will reach shortly; a CPU's own prefetcher stops at each page.
KOKKOS_FORCEINLINE_FUNCTION void prefetch_stream(const void* at) {
  prefetch_ahead<HostStreams::level>(at, HostStreams::bytes_ahead);
}

/// Goes with a read of `Bytes` at `at`, in a matrix that no cache holds.
template <int Bytes>
KOKKOS_FORCEINLINE_FUNCTION void prefetch_far(const void* at) {
  if (!HostStreams::asks_far) return;
  SPARSEMARK_UNROLL
  for (int line = 0; line < Bytes; line += 64) prefetch_ahead<2>(at, (8 << 10) + line);
}

/// The same for a stream that is asked for on every CPU.
KOKKOS_FORCEINLINE_FUNCTION void prefetch_long_stream(const void* at) {
  HostStreams::asks_far ? prefetch_far<64>(at) : prefetch_stream(at);
}

/// From an address in piece j of a block of 256 pieces of 128 bytes, to the start of piece j / 8 of page j % 8 in the
/// next block.
KOKKOS_FORCEINLINE_FUNCTION constexpr std::int64_t spread_distance(std::uintptr_t address) {
  constexpr std::uintptr_t block = 32 << 10;
  const auto piece = static_cast<std::uint8_t>(address >> 7);
  const std::uintptr_t turned = static_cast<std::uint8_t>(piece >> 3 | piece << 5);
  return static_cast<std::int64_t>((address & ~(block - 1)) + block + (turned << 7) - address);
}

/// Goes with a read of `Bytes` at `at`, in a stream that has much of a kernel's traffic. While the stream crosses eight
/// pages, this walks through the next eight side by side, which a Xeon's core reads a third faster.
template <int Bytes>
KOKKOS_FORCEINLINE_FUNCTION void prefetch_main_stream(const void* at) {
  constexpr int piece = HostStreams::spread ? 128 : 64;
  if (!HostStreams::need_asking) return;
  SPARSEMARK_UNROLL
  for (int offset = 0; offset < Bytes; offset += piece) {
    if constexpr (HostStreams::spread) {
      const std::int64_t ahead = offset + spread_distance(reinterpret_cast<std::uintptr_t>(at) + offset);
      prefetch_ahead<HostStreams::level>(at, ahead);
      prefetch_ahead<HostStreams::level>(at, ahead + 64);
    } else {
      prefetch_ahead<HostStreams::level>(at, offset + HostStreams::bytes_ahead);
    }
  }
}

/// Asks an NVIDIA GPU to have a line in L2 soon. It pays only for what other work waits on: done for the
/// values, it slowed the product by up to a quarter.
KOKKOS_FORCEINLINE_FUNCTION void prefetch_to_l2([[maybe_unused]] const void* at) {
#if defined(__CUDA_ARCH__)
  asm volatile("prefetch.global.L2 [%0];" : : "l"(at));
#endif
}

// Hints for a CPU, which do nothing on a GPU.

/// Writes without reading the line first. The thread should fill whole lines in turn, and then call `finish_writes`.
KOKKOS_FORCEINLINE_FUNCTION void write_past_cache(double* at, double value) {
#if defined(__x86_64__) && !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
  asm("movnti %1, %0" : "=m"(*at) : "r"(value));
#else
  *at = value;
#endif
}

KOKKOS_FORCEINLINE_FUNCTION void finish_writes() {
#if defined(__x86_64__) && !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
  asm volatile("sfence" : : : "memory");
#endif
}

}  // namespace sparsemark::detail
