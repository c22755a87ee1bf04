#pragma once

#include <Kokkos_Macros.hpp>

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
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define SPARSEMARK_KERNEL KOKKOS_FORCEINLINE_FUNCTION
#elif defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
#define SPARSEMARK_KERNEL __attribute__((flatten)) KOKKOS_FORCEINLINE_FUNCTION
#else
#define SPARSEMARK_KERNEL __attribute__((flatten))
#endif
