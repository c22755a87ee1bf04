#include <fmt/format.h>
#include <mkl.h>
#include <omp.h>

#include <numeric>

#include "matrices/errors.hpp"
#include "operations/cg/operation.hpp"
#include "operations/dense/operation.hpp"
#include "peers/mkl/sparse.hpp"

namespace sparsemark::detail {
namespace {

template <class T>
class MklVectors : public VectorOperation<T> {
 public:
  explicit MklVectors(std::int64_t length) : n_(static_cast<MKL_INT>(length)) {}

  T dot(const T* x, const T* y) override { return for_type<T>(cblas_sdot, cblas_ddot)(n_, x, 1, y, 1); }
  void axpy(T alpha, const T* x, T* y) override { for_type<T>(cblas_saxpy, cblas_daxpy)(n_, alpha, x, 1, y, 1); }
  void xpby(const T* x, T beta, T* y) override { for_type<T>(cblas_saxpby, cblas_daxpby)(n_, 1, x, 1, beta, y, 1); }
  void copy(const T* x, T* y) override { for_type<T>(cblas_scopy, cblas_dcopy)(n_, x, 1, y, 1); }

 private:
  MKL_INT n_;
};

/// The same calls on a share of the vectors for each thread. Within a parallel region, MKL starts no threads.
template <class T>
class SharedMklVectors : public VectorOperation<T> {
 public:
  explicit SharedMklVectors(std::int64_t length) : length_(length) {}

  T dot(const T* x, const T* y) override {
    in_shares([&](MklVectors<T> calls, std::int64_t at) { sums_[omp_get_thread_num()] = calls.dot(x + at, y + at); });
    return std::accumulate(sums_.begin(), sums_.end(), T{0});
  }
  void axpy(T alpha, const T* x, T* y) override {
    in_shares([&](MklVectors<T> calls, std::int64_t at) { calls.axpy(alpha, x + at, y + at); });
  }
  void xpby(const T* x, T beta, T* y) override {
    in_shares([&](MklVectors<T> calls, std::int64_t at) { calls.xpby(x + at, beta, y + at); });
  }
  void copy(const T* x, T* y) override {
    in_shares([&](MklVectors<T> calls, std::int64_t at) { calls.copy(x + at, y + at); });
  }

 private:
  template <class Call>
  void in_shares(const Call& call) const {
#pragma omp parallel
    {
      const auto start = [&](int thread) { return length_ * thread / omp_get_num_threads(); };
      const std::int64_t first = start(omp_get_thread_num());
      call(MklVectors<T>(start(omp_get_thread_num() + 1) - first), first);
    }
  }

  std::int64_t length_;
  std::vector<T> sums_ = std::vector<T>(omp_get_max_threads());
};

/// From 32 KiB on, MKL's BLAS takes a thread for each 16 KiB of a vector. If that leaves some out, GNU OpenMP ends them
/// and the next product starts them again, which takes far longer than an iteration.
template <class T>
std::unique_ptr<VectorOperation<T>> vectors_for_cg(std::int64_t length) {
  constexpr std::int64_t per_thread = (16 << 10) / sizeof(T);
  if (length >= 2 * per_thread && length <= (mkl_get_max_threads() - 1) * per_thread) {
    return std::make_unique<SharedMklVectors<T>>(length);
  }
  return std::make_unique<MklVectors<T>>(length);
}

template <class T>
void multiply(const Gemm<T>& gemm) {
  const auto& [a, b, c, adds] = gemm;
  for_type<T>(cblas_sgemm, cblas_dgemm)(CblasRowMajor, CblasNoTrans, CblasNoTrans, c.rows, c.cols, a.cols, 1, a.values,
                                        a.stride, b.values, b.stride, adds ? 1 : 0, c.values, c.stride);
}

/// With the code path that MKL took on this processor.
std::string version() {
  MKLVersion version{};
  mkl_get_version(&version);
  return fmt::format("{}.{}, for {}", version.MajorVersion, version.UpdateVersion, version.Processor);
}

template <class T>
void offer(Registry& registry) {
  for (const SpmvVariant<T>& product : mkl_products<T>())
    add_with_cg<T>(registry, product, {"mkl", "MKL's BLAS, on one thread or on all", vectors_for_cg<T>});
  registry.add(VectorVariant<T>{"mkl", "MKL's BLAS", factory<MklVectors<T>>});
  add_gemm<T>(registry, "mkl", "MKL's gemm", multiply<T>);
}

}  // namespace

Provider mkl_peer() { return {{offer<double>, offer<float>, offer_other_mkl_products}, "mkl", version}; }

}  // namespace sparsemark::detail
