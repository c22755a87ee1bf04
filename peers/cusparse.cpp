#include <cusparse.h>
#include <fmt/format.h>

#include "harness/device/matrix.hpp"
#include "matrices/errors.hpp"
#include "operations/spmm/operation.hpp"
#include "operations/transpose/operation.hpp"
#include "peers/cuda.hpp"
#include "peers/generic_spmv.hpp"
#include "peers/vendor_formats.hpp"

namespace sparsemark::detail {

namespace {

void check(cusparseStatus_t status) {
  if (status == CUSPARSE_STATUS_ALLOC_FAILED) throw std::bad_alloc();
  if (status != CUSPARSE_STATUS_SUCCESS)
    throw std::runtime_error(fmt::format("cuSPARSE: {}", cusparseGetErrorString(status)));
}

cusparseHandle_t library() {
  static cusparseHandle_t handle = [] {
    cusparseHandle_t fresh = nullptr;
    check(cusparseCreate(&fresh));
    check(cusparseSetStream(fresh, harness_stream()));
    return fresh;
  }();
  return handle;
}

template <class T>
struct Cusparse {
  using Scalar = T;
  using Algorithm = cusparseSpMVAlg_t;
  using Matrix = std::shared_ptr<cusparseSpMatDescr>;
  using Vector = std::shared_ptr<cusparseDnVecDescr>;
  static constexpr auto type = for_type<T>(CUDA_R_32F, CUDA_R_64F);
  static constexpr auto plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
  static constexpr T one = 1;
  static constexpr T zero = 0;

  static Matrix csr(const device::BasicMatrix<T>& a) {
    cusparseSpMatDescr_t matrix = nullptr;
    check(cusparseCreateCsr(&matrix, a.rows, a.cols, a.entries, a.narrow_offsets(), a.columns.get(), a.values.get(),
                            CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, type));
    return {matrix, cusparseDestroySpMat};
  }

  static Vector vector(const device::BasicVector<T>& values) {
    cusparseDnVecDescr_t vector = nullptr;
    check(cusparseCreateDnVec(&vector, values.size(), values.data(), type));
    return {vector, cusparseDestroyDnVec};
  }

  static void point(const Vector& vector, T* values) { check(cusparseDnVecSetValues(vector.get(), values)); }

  static std::size_t buffer_bytes(const Matrix& a, const Vector& x, const Vector& y, Algorithm algorithm) {
    std::size_t bytes = 0;
    check(cusparseSpMV_bufferSize(library(), plain, &one, a.get(), x.get(), &zero, y.get(), type, algorithm, &bytes));
    return bytes;
  }

  static void preprocess(const Matrix& a, const Vector& x, const Vector& y, Algorithm algorithm, void* buffer) {
    check(cusparseSpMV_preprocess(library(), plain, &one, a.get(), x.get(), &zero, y.get(), type, algorithm, buffer));
  }

  static void multiply(T alpha, const Matrix& a, const Vector& x, T beta, const Vector& y, Algorithm algorithm,
                       void* buffer) {
    check(cusparseSpMV(library(), plain, &alpha, a.get(), x.get(), &beta, y.get(), type, algorithm, buffer));
  }
};

template <class T>
std::unique_ptr<SpmvOperation<T>> make_sliced_ell(const device::BasicMatrix<T>& a) {
  const SlicedEll<T> ell(GenericSpmv<Cusparse<T>>::with_entries(a));
  cusparseSpMatDescr_t matrix = nullptr;
  check(cusparseCreateSlicedEll(&matrix, a.rows, a.cols, a.entries, ell.stored, SlicedEll<T>::height, ell.offsets.get(),
                                ell.columns.get(), ell.values.get(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                CUSPARSE_INDEX_BASE_ZERO, Cusparse<T>::type));
  // The deleter owns the arrays.
  const typename Cusparse<T>::Matrix owner(matrix, [ell](cusparseSpMatDescr_t done) { cusparseDestroySpMat(done); });
  // A padded entry's column must be read; its value need not be.
  const double bytes = 4.0 * (ell.stored + ell.slices + 1) + sizeof(T) * (a.entries + a.rows + a.cols);
  return std::make_unique<GenericSpmv<Cusparse<T>>>(a, owner, CUSPARSE_SPMV_SELL_ALG1, bytes);
}

#if CUSPARSE_VERSION >= 12603
template <class T>
std::unique_ptr<SpmvOperation<T>> make_blocks(const device::BasicMatrix<T>& a) {
  const BlockCsr<T> bsr(GenericSpmv<Cusparse<T>>::with_entries(a));
  const int size = bsr.choice.size;
  cusparseSpMatDescr_t matrix = nullptr;
  check(cusparseCreateBsr(&matrix, a.rows / size, a.cols / size, bsr.blocks, size, size, bsr.offsets.get(),
                          bsr.columns.get(), bsr.values.get(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                          CUSPARSE_INDEX_BASE_ZERO, Cusparse<T>::type, CUSPARSE_ORDER_ROW));
  const typename Cusparse<T>::Matrix owner(matrix, [bsr](cusparseSpMatDescr_t done) { cusparseDestroySpMat(done); });
  return std::make_unique<GenericSpmv<Cusparse<T>>>(a, owner, CUSPARSE_SPMV_BSR_ALG1, bsr.choice.product_bytes);
}
#endif

/// cuSPARSE reads the CSR arrays as the transpose's CSC.
std::unique_ptr<SpmvOperation<double>> make_transposed(const device::Matrix& a) {
  using Api = Cusparse<double>;
  device::Matrix shape = GenericSpmv<Api>::with_entries(a);
  std::swap(shape.rows, shape.cols);
  cusparseSpMatDescr_t matrix = nullptr;
  check(cusparseCreateCsc(&matrix, shape.rows, shape.cols, a.entries, a.narrow_offsets(), a.columns.get(),
                          a.values.get(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, Api::type));
  return std::make_unique<GenericSpmv<Api>>(shape, Api::Matrix(matrix, cusparseDestroySpMat), CUSPARSE_SPMV_ALG_DEFAULT,
                                            a.product_bytes());
}

class CusparseSpmm : public SpmmOperation {
 public:
  CusparseSpmm(const device::Matrix& matrix, int count, bool in_rows, cusparseSpMMAlg_t algorithm)
      : SpmmOperation(matrix, count, in_rows),
        matrix_(Api::csr(GenericSpmv<Api>::with_entries(matrix))),
        algorithm_(algorithm) {
    const device::Vector x(a.cols * vectors);
    const device::Vector y(a.rows * vectors);
    x_ = dense(a.cols, x);
    y_ = dense(a.rows, y);
    std::size_t bytes = 0;
    call(cusparseSpMM_bufferSize, 1, 0, &bytes);
    buffer_ = device::allocate(bytes);
    call(cusparseSpMM_preprocess, 1, 0, buffer_.get());
    device::fence();
  }

  void apply(double alpha, const double* x, double beta, double* y) override {
    check(cusparseDnMatSetValues(x_.get(), const_cast<double*>(x)));
    check(cusparseDnMatSetValues(y_.get(), y));
    call(cusparseSpMM, alpha, beta, buffer_.get());
  }

 private:
  using Api = Cusparse<double>;
  using Dense = std::shared_ptr<cusparseDnMatDescr>;

  Dense dense(std::int64_t rows, const device::Vector& values) const {
    cusparseDnMatDescr_t made = nullptr;
    check(cusparseCreateDnMat(&made, rows, vectors, by_rows ? vectors : rows, values.data(), Api::type,
                              by_rows ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL));
    return {made, cusparseDestroyDnMat};
  }

  template <class Function, class Last>
  void call(Function function, double alpha, double beta, Last last) const {
    const cusparseStatus_t status = function(library(), Api::plain, Api::plain, &alpha, matrix_.get(), x_.get(), &beta,
                                             y_.get(), Api::type, algorithm_, last);
    if (status == CUSPARSE_STATUS_NOT_SUPPORTED) throw UnsupportedInput("cuSPARSE does not support this case");
    check(status);
  }

  Api::Matrix matrix_;
  cusparseSpMMAlg_t algorithm_;
  Dense x_;
  Dense y_;
  std::shared_ptr<void> buffer_;
};

void offer_other_products(Registry& registry) {
  registry.add<TransposeOperation>({"cusparse", "cuSPARSE on the same arrays, with atomics", make_transposed});
  add_in_both_layouts<CusparseSpmm>(registry, "cusparse-alg1", "cuSPARSE's first CSR algorithm",
                                    CUSPARSE_SPMM_CSR_ALG1);
  add_in_both_layouts<CusparseSpmm>(registry, "cusparse-alg2", "its second", CUSPARSE_SPMM_CSR_ALG2);
  add_in_both_layouts<CusparseSpmm>(registry, "cusparse-alg3", "its third", CUSPARSE_SPMM_CSR_ALG3);
}

std::string version() {
  int version = 0;
  check(cusparseGetVersion(library(), &version));
  return fmt::format("{}.{}.{}, with cuBLAS {}", version / 1000, version / 100 % 10, version % 100, cublas_version());
}

template <class T>
void offer(Registry& registry) {
  using Api = Cusparse<T>;
  const auto alg1 =
      generic_csr_variant<Api>("cusparse-csr-alg1", "cuSPARSE on CSR, its default", CUSPARSE_SPMV_CSR_ALG1);
  const auto alg2 =
      generic_csr_variant<Api>("cusparse-csr-alg2", "cuSPARSE on CSR, repeatable", CUSPARSE_SPMV_CSR_ALG2);
  const SpmvVariant<T> sell{"cusparse-sell", "cuSPARSE on sliced ELL, converted on the host", make_sliced_ell<T>};
  for (const SpmvVariant<T>& product : {alg1, alg2, sell}) add_with_cg(registry, product, cublas_variant<T>());
#if CUSPARSE_VERSION >= 12603
  add_with_cg(registry,
              SpmvVariant<T>{"cusparse-bsr", "cuSPARSE on dense blocks, converted on the host", make_blocks<T>},
              cublas_variant<T>());
#endif
  registry.add(graph_cg_variant<T>("cusparse-graph", alg1));
  registry.add(graph_cg_variant<T>("cusparse-graph-alg2", alg2));
  registry.add(graph_cg_variant<T>("cusparse-graph-sell", sell));
  registry.add(cublas_variant<T>());
  add_gemm<T>(registry, "cublas", "cuBLAS' gemm, without TF32", cublas_gemm<T>);
}

}  // namespace

void queue_cusparse_on(cudaStream_t stream) { check(cusparseSetStream(library(), stream)); }

Provider cusparse_peer() { return {{offer<double>, offer<float>, offer_other_products}, "cusparse", version}; }

}  // namespace sparsemark::detail
