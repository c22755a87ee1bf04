#include "peers/cuda.hpp"

namespace sparsemark::detail {
namespace {

cublasHandle_t library() {
  static cublasHandle_t handle = [] {
    cublasHandle_t fresh = nullptr;
    check(cublasCreate(&fresh));
    check(cublasSetStream(fresh, harness_stream()));
    // The default, stated: float products keep every bit. Only CUBLAS_TF32_TENSOR_OP_MATH would round them to TF32.
    check(cublasSetMathMode(fresh, CUBLAS_DEFAULT_MATH));
    return fresh;
  }();
  return handle;
}

template <class T>
class CublasVectors : public VectorOperation<T> {
 public:
  explicit CublasVectors(std::int64_t length) : n_(static_cast<int>(length)) {}

  T dot(const T* x, const T* y) override {
    T result = 0;
    check(for_type<T>(cublasSdot, cublasDdot)(library(), n_, x, 1, y, 1, &result));
    return result;
  }

  void axpy(T alpha, const T* x, T* y) override {
    check(for_type<T>(cublasSaxpy, cublasDaxpy)(library(), n_, &alpha, x, 1, y, 1));
  }

  /// cuBLAS has no axpby, and geam's one pass takes longer than these two.
  void xpby(const T* x, T beta, T* y) override {
    check(for_type<T>(cublasSscal, cublasDscal)(library(), n_, &beta, y, 1));
    axpy(1, x, y);
  }
  int extra_xpby_values() const override { return 2; }

  void copy(const T* x, T* y) override { check(for_type<T>(cublasScopy, cublasDcopy)(library(), n_, x, 1, y, 1)); }

 private:
  int n_;
};

}  // namespace

template <class T>
VectorVariant<T> cublas_variant() {
  return {"cublas", "cuBLAS", factory<CublasVectors<T>>};
}

/// cuBLAS stores by columns, so to it the product is Cᵀ = BᵀAᵀ.
template <class T>
void cublas_gemm(const Gemm<T>& gemm) {
  const auto& [a, b, c, adds] = gemm;
  const T alpha = 1;
  const T beta = adds ? 1 : 0;
  check(for_type<T>(cublasSgemm, cublasDgemm)(library(), CUBLAS_OP_N, CUBLAS_OP_N, c.cols, c.rows, a.cols, &alpha,
                                              b.values, b.stride, a.values, a.stride, &beta, c.values, c.stride));
}

std::string cublas_version() {
  int version = 0;
  check(cublasGetVersion(library(), &version));
  return fmt::format("{}.{}.{}", version / 10000, version / 100 % 100, version % 100);
}

template VectorVariant<double> cublas_variant<double>();
template VectorVariant<float> cublas_variant<float>();
template void cublas_gemm(const Gemm<double>&);
template void cublas_gemm(const Gemm<float>&);

}  // namespace sparsemark::detail
