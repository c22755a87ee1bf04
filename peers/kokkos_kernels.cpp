#include <KokkosBlas1_axpby.hpp>
#include <KokkosBlas1_dot.hpp>
#include <KokkosSparse_CrsMatrix.hpp>
#include <KokkosSparse_spmv.hpp>

#include "harness/device/space.hpp"
#include "operations/cg/operation.hpp"
#include "operations/dense/operation.hpp"

namespace sparsemark::detail {

/// In a file of its own, which compiles beside this one.
template <class T>
void kokkos_kernels_gemm(const Gemm<T>& gemm);

namespace {

using device::Space;
using Device = Kokkos::Device<Space, Space::memory_space>;
using Unmanaged = Kokkos::MemoryTraits<Kokkos::Unmanaged>;
template <class T>
using Input = Kokkos::View<const T*, Kokkos::LayoutLeft, Device, Unmanaged>;
template <class T>
using Output = Kokkos::View<T*, Kokkos::LayoutLeft, Device, Unmanaged>;
template <class T>
using Crs = KokkosSparse::CrsMatrix<T, int, Device, void, int>;

/// Rows shared among CPU threads at equal cost, which turns on the library's raw OpenMP product. This is the rule of
/// its create_block_partitioning, which leaves rows out when a matrix has few of them.
template <class T>
Kokkos::View<int*, Kokkos::LayoutLeft, Device> row_blocks(const device::BasicMatrix<T>& a) {
  constexpr std::int64_t cost_per_row = 4;
  const int threads = Space().concurrency();
  const auto cost_before = [&](std::int64_t row) { return a.narrow_offsets()[row] + cost_per_row * row; };
  Kokkos::View<int*, Kokkos::LayoutLeft, Device> blocks("sparsemark::row_blocks", threads + 1);
  std::int64_t row = 0;
  for (int t = 0; t <= threads; ++t) {
    while (cost_before(row) < cost_before(a.rows) * t / threads) ++row;
    blocks(t) = static_cast<int>(row);
  }
  return blocks;
}

template <class T>
Crs<T> crs_of(const device::BasicMatrix<T>& a) {
  Crs<T> crs("sparsemark::peer", a.rows, a.cols, a.entries, typename Crs<T>::values_type(a.values.get(), a.entries),
             typename Crs<T>::row_map_type(a.narrow_offsets(), a.rows + 1),
             typename Crs<T>::index_type(a.columns.get(), a.entries));
  if (!device::is_gpu()) crs.graph.row_block_offsets = row_blocks(a);
  return crs;
}

template <class T>
class KernelsSpmv : public SpmvOperation<T> {
 public:
  explicit KernelsSpmv(const device::BasicMatrix<T>& a) : a_(crs_of(a)), bytes_(a.product_bytes()) {}

  void apply(T alpha, const T* x, T beta, T* y) override {
    multiply(alpha, a_, Input<T>(x, a_.numCols()), beta, Output<T>(y, a_.numRows()));
  }
  double moved_bytes() const override { return bytes_; }

 private:
  virtual void multiply(T alpha, const Crs<T>& a, const Input<T>& x, T beta, const Output<T>& y) {
    KokkosSparse::spmv("N", alpha, a, x, beta, y);
  }

  Crs<T> a_;
  double bytes_;
};

#if defined(KOKKOSKERNELS_VERSION) && KOKKOSKERNELS_VERSION >= 40300
template <class T, KokkosSparse::SPMVAlgorithm algorithm>
class KernelsSpmvWithHandle : public KernelsSpmv<T> {
 public:
  /// The handle does its analysis in the first product, which thus belongs to the set-up.
  explicit KernelsSpmvWithHandle(const device::BasicMatrix<T>& a) : KernelsSpmv<T>(a) {
    const device::BasicVector<T> x(a.cols);
    const device::BasicVector<T> y(a.rows);
    this->apply(1, x.data(), 0, y.data());
    device::fence();
  }

 private:
  void multiply(T alpha, const Crs<T>& a, const Input<T>& x, T beta, const Output<T>& y) override {
    KokkosSparse::spmv(Space(), &handle_, "N", alpha, a, x, beta, y);
  }

  KokkosSparse::SPMVHandle<Device, Crs<T>, Input<T>, Output<T>> handle_{algorithm};
};

template <class T>
std::vector<SpmvVariant<T>> products() {
  return {{"kokkos-kernels", "Kokkos Kernels' default", factory<KernelsSpmvWithHandle<T, KokkosSparse::SPMV_DEFAULT>>},
          {"kokkos-kernels-merge", "Kokkos Kernels' merge path",
           factory<KernelsSpmvWithHandle<T, KokkosSparse::SPMV_MERGE_PATH>>}};
}
#else
template <class T>
std::vector<SpmvVariant<T>> products() {
  return {{"kokkos-kernels", "Kokkos Kernels", factory<KernelsSpmv<T>>}};
}
#endif

template <class T>
class KernelsVectors : public VectorOperation<T> {
 public:
  explicit KernelsVectors(std::int64_t length) : n_(length) {}

  T dot(const T* x, const T* y) override { return KokkosBlas::dot(Input<T>(x, n_), Input<T>(y, n_)); }
  void axpy(T alpha, const T* x, T* y) override { KokkosBlas::axpy(alpha, Input<T>(x, n_), Output<T>(y, n_)); }
  void xpby(const T* x, T beta, T* y) override { KokkosBlas::axpby(T(1), Input<T>(x, n_), beta, Output<T>(y, n_)); }
  void copy(const T* x, T* y) override { Kokkos::deep_copy(Space(), Output<T>(y, n_), Input<T>(x, n_)); }

 private:
  std::size_t n_;
};

template <class T>
void offer(Registry& registry) {
  const VectorVariant<T> vectors{"kokkos-kernels", "Kokkos Kernels' BLAS", factory<KernelsVectors<T>>};
  for (const SpmvVariant<T>& product : products<T>()) add_with_cg(registry, product, vectors);
  registry.add(vectors);
  add_gemm<T>(registry, "kokkos-kernels", "Kokkos Kernels' gemm", kokkos_kernels_gemm<T>);
}

}  // namespace

Provider kokkos_kernels_peer() {
  // Kokkos Kernels is released in step with Kokkos, and old versions do not state their own number.
  return {{offer<double>, offer<float>}, "kokkos-kernels", device::kokkos_version};
}

}  // namespace sparsemark::detail
