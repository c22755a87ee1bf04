#include "peers/graph/state.hpp"

namespace sparsemark::detail {
namespace {

constexpr int block_size = 256;
/// With one element in flight a thread, a GPU falls well short of its bandwidth.
constexpr int elements_per_thread = 4;

template <class Step, class T>
__device__ void take_residual(const GraphKernels<T>& on) {
  GraphState<T>& s = *on.state;
  const T sums[] = {s.rr, on.jacobi ? s.rz : s.rr, s.bb};
  s.cg.take(Step(), sums);
  s.beta = s.cg.running() ? s.cg.beta : 0;
  if (!s.cg.running()) *on.finished = 1;
}

template <class T>
__global__ void begin_kernel(GraphKernels<T> on, double tolerance) {
  on.state->one = 1;
  on.state->cg = CgState<T>(tolerance);
  *on.finished = 0;
  take_residual<typename CgState<T>::Begin>(on);
}

template <class T>
__global__ void alpha_kernel(GraphKernels<T> on) {
  GraphState<T>& s = *on.state;
  s.cg.take(typename CgState<T>::Curvature(), &s.pap);
  s.alpha = s.cg.stepping ? s.cg.alpha : 0;
  s.minus_alpha = -s.alpha;
}

template <class T>
__global__ void beta_kernel(GraphKernels<T> on) {
  take_residual<typename CgState<T>::Residual>(on);
}

template <class T>
__global__ void scale_kernel(int length, const T* __restrict__ d, const T* __restrict__ r, T* __restrict__ z) {
  const std::int64_t first = std::int64_t{blockIdx.x} * block_size * elements_per_thread + threadIdx.x;
  T products[elements_per_thread];
#pragma unroll
  for (int k = 0; k < elements_per_thread; ++k) {
    const std::int64_t i = first + k * block_size;
    products[k] = i < length ? d[i] * r[i] : 0;
  }
#pragma unroll
  for (int k = 0; k < elements_per_thread; ++k) {
    if (first + k * block_size < length) z[first + k * block_size] = products[k];
  }
}

}  // namespace

template <class T>
cudaError_t GraphKernels<T>::begin(cudaStream_t stream, double tolerance) const {
  begin_kernel<<<1, 1, 0, stream>>>(*this, tolerance);
  return cudaGetLastError();
}

template <class T>
cudaError_t GraphKernels<T>::find_alpha(cudaStream_t stream) const {
  alpha_kernel<<<1, 1, 0, stream>>>(*this);
  return cudaGetLastError();
}

template <class T>
cudaError_t GraphKernels<T>::find_beta(cudaStream_t stream) const {
  beta_kernel<<<1, 1, 0, stream>>>(*this);
  return cudaGetLastError();
}

template <class T>
cudaError_t GraphKernels<T>::scale(cudaStream_t stream, int length, const T* d, const T* r, T* z) {
  scale_kernel<<<(length - 1) / (block_size * elements_per_thread) + 1, block_size, 0, stream>>>(length, d, r, z);
  return cudaGetLastError();
}

template struct GraphKernels<double>;
template struct GraphKernels<float>;

}  // namespace sparsemark::detail
