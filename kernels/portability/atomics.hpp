#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

namespace sparsemark::detail {

/// Adds atomically, in one instruction, and returns the earlier value. On a GPU, Kokkos 3 has that instruction only for
/// `unsigned long long`, and later versions on CUDA only for `std::uint64_t`. For the other type they loop on a
/// compare-and-swap, which is far slower when many threads share a word.
KOKKOS_FORCEINLINE_FUNCTION std::uint64_t fetch_add(std::uint64_t* sum, std::uint64_t amount) {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  return atomicAdd(reinterpret_cast<unsigned long long*>(sum), static_cast<unsigned long long>(amount));
#else
  return Kokkos::atomic_fetch_add(sum, amount);
#endif
}

}  // namespace sparsemark::detail
