#pragma once
// KOKKOS_FUNCTION, for headers that also compile without Kokkos.

#if defined(__CUDACC__) || defined(__HIP__)
#define SPARSEMARK_HOST_DEVICE __attribute__((host, device))
#else
#define SPARSEMARK_HOST_DEVICE
#endif
