#include <fmt/format.h>
#include <hipsparse/hipsparse.h>

#include "operations/cg/operation.hpp"
#include "operations/dense/operation.hpp"
#include "peers/generic_spmv.hpp"

namespace sparsemark::detail {
namespace {

void check(hipsparseStatus_t status) {
  if (status == HIPSPARSE_STATUS_ALLOC_FAILED) throw std::bad_alloc();
  if (status != HIPSPARSE_STATUS_SUCCESS)
    throw std::runtime_error(fmt::format("hipSPARSE failed with status {}", int{status}));
}

hipsparseHandle_t library() {
  static hipsparseHandle_t handle = [] {
    hipsparseHandle_t fresh = nullptr;
    check(hipsparseCreate(&fresh));
    check(hipsparseSetStream(fresh, static_cast<hipStream_t>(device::stream())));
    return fresh;
  }();
  return handle;
}

template <class T>
struct Hipsparse {
  using Scalar = T;
  using Algorithm = hipsparseSpMVAlg_t;
  using Matrix = std::shared_ptr<std::remove_pointer_t<hipsparseSpMatDescr_t>>;
  using Vector = std::shared_ptr<std::remove_pointer_t<hipsparseDnVecDescr_t>>;
  static constexpr auto type = for_type<T>(HIP_R_32F, HIP_R_64F);
  static constexpr auto plain = HIPSPARSE_OPERATION_NON_TRANSPOSE;
  static constexpr T one = 1;
  static constexpr T zero = 0;

  static Matrix csr(const device::BasicMatrix<T>& a) {
    hipsparseSpMatDescr_t matrix = nullptr;
    check(hipsparseCreateCsr(&matrix, a.rows, a.cols, a.entries, a.narrow_offsets(), a.columns.get(), a.values.get(),
                             HIPSPARSE_INDEX_32I, HIPSPARSE_INDEX_32I, HIPSPARSE_INDEX_BASE_ZERO, type));
    return {matrix, hipsparseDestroySpMat};
  }

  static Vector vector(const device::BasicVector<T>& values) {
    hipsparseDnVecDescr_t vector = nullptr;
    check(hipsparseCreateDnVec(&vector, values.size(), values.data(), type));
    return {vector, hipsparseDestroyDnVec};
  }

  static void point(const Vector& vector, T* values) { check(hipsparseDnVecSetValues(vector.get(), values)); }

  static std::size_t buffer_bytes(const Matrix& a, const Vector& x, const Vector& y, Algorithm algorithm) {
    std::size_t bytes = 0;
    check(hipsparseSpMV_bufferSize(library(), plain, &one, a.get(), x.get(), &zero, y.get(), type, algorithm, &bytes));
    return bytes;
  }

  static void preprocess(const Matrix& a, const Vector& x, const Vector& y, Algorithm algorithm, void* buffer) {
    check(hipsparseSpMV_preprocess(library(), plain, &one, a.get(), x.get(), &zero, y.get(), type, algorithm, buffer));
  }

  static void multiply(T alpha, const Matrix& a, const Vector& x, T beta, const Vector& y, Algorithm algorithm,
                       void* buffer) {
    check(hipsparseSpMV(library(), plain, &alpha, a.get(), x.get(), &beta, y.get(), type, algorithm, buffer));
  }
};

std::string version() {
  int version = 0;
  check(hipsparseGetVersion(library(), &version));
  return fmt::format("{}.{}.{}", version / 100000, version / 100 % 1000, version % 100);
}

template <class T>
void offer(Registry& registry) {
  const auto add = [&](const char* name, const char* summary, hipsparseSpMVAlg_t algorithm) {
    add_with_cg(registry, generic_csr_variant<Hipsparse<T>>(name, summary, algorithm), own_vector_variant<T>());
  };
  // The library's default is algorithm 1, so it is not timed again.
  add("hipsparse-csr-alg1", "hipSPARSE on CSR, adaptive: its default", HIPSPARSE_SPMV_CSR_ALG1);
  add("hipsparse-csr-alg2", "hipSPARSE on CSR, split by rows", HIPSPARSE_SPMV_CSR_ALG2);
#if defined(SPARSEMARK_HIPSPARSE_ALG3)
  add("hipsparse-csr-alg3", "hipSPARSE on CSR, split by entries", HIPSPARSE_SPMV_CSR_ALG3);
#endif
}

}  // namespace

Provider hipsparse_peer() { return {{offer<double>, offer<float>}, "hipsparse", version}; }

}  // namespace sparsemark::detail
