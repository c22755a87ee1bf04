#pragma once
// What the adapters of NVIDIA's libraries share.

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include "operations/cg/operation.hpp"
#include "operations/dense/operation.hpp"

namespace sparsemark::detail {

inline void check(cudaError_t error) {
  if (error == cudaErrorMemoryAllocation) throw std::bad_alloc();
  if (error != cudaSuccess) throw std::runtime_error(fmt::format("CUDA: {}", cudaGetErrorString(error)));
}

inline void check(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_ALLOC_FAILED) throw std::bad_alloc();
  if (status != CUBLAS_STATUS_SUCCESS)
    throw std::runtime_error(fmt::format("cuBLAS: {}", cublasGetStatusString(status)));
}

inline cudaStream_t harness_stream() { return static_cast<cudaStream_t>(device::stream()); }

/// Where every cuSPARSE product is queued from now on. At first that is the harness's stream.
void queue_cusparse_on(cudaStream_t stream);

template <class T>
VectorVariant<T> cublas_variant();
template <class T>
void cublas_gemm(const Gemm<T>& gemm);
std::string cublas_version();

/// Textbook CG on a cuSPARSE product and cuBLAS, with its scalars on the device and its iterations in a CUDA graph.
template <class T>
CgVariant<T> graph_cg_variant(const std::string& name, const SpmvVariant<T>& product);

}  // namespace sparsemark::detail
