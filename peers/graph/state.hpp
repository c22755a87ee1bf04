#pragma once
// The scalars of a CG made of library calls, and the kernels that work on them between those calls.

#include <cuda_runtime_api.h>

#include "kernels/cg/state.hpp"

namespace sparsemark::detail {

/// Lives on the device. Once the status is final, α and β are 0, so that further iterations leave x and r alone.
template <class T>
struct GraphState {
  // cuBLAS writes these four. Without a preconditioner, r·r stands in for r·z.
  T bb;
  T pap;
  T rr;
  T rz;

  // It reads these four.
  T alpha;
  T minus_alpha;
  T beta;
  T one;

  CgState<T> cg;
};

/// Each call queues one kernel, and returns the error of its launch.
template <class T>
struct GraphKernels {
  GraphState<T>* state;
  int* finished;  ///< in pinned host memory; set when the status becomes final
  bool jacobi;

  /// After the dots of the first residual.
  cudaError_t begin(cudaStream_t stream, double tolerance) const;
  /// After p·Ap.
  cudaError_t find_alpha(cudaStream_t stream) const;
  /// After the dots of the new residual.
  cudaError_t find_beta(cudaStream_t stream) const;
  /// z = d ∘ r, for which cuBLAS has no vector call.
  static cudaError_t scale(cudaStream_t stream, int length, const T* d, const T* r, T* z);
};

}  // namespace sparsemark::detail
