#include <KokkosBlas1_axpby.hpp>
#include <KokkosBlas1_dot.hpp>
#include <KokkosSparse_CrsMatrix.hpp>
#include <KokkosSparse_spmv.hpp>

#include "harness/device/space.hpp"
#include "peers/peers.hpp"

namespace sparsemark::detail {
namespace {

using device::Space;
using Device = Kokkos::Device<Space, Space::memory_space>;
using Unmanaged = Kokkos::MemoryTraits<Kokkos::Unmanaged>;
using Input = Kokkos::View<const double*, Kokkos::LayoutLeft, Device, Unmanaged>;
using Output = Kokkos::View<double*, Kokkos::LayoutLeft, Device, Unmanaged>;
using Crs = KokkosSparse::CrsMatrix<double, int, Device, void, int>;

/// Rows shared among CPU threads at equal cost, which turns on the library's raw OpenMP product. This is the rule of
/// its create_block_partitioning, which leaves rows out when a matrix has few of them.
Kokkos::View<int*, Kokkos::LayoutLeft, Device> row_blocks(const device::Matrix& a) {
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

Crs crs_of(const device::Matrix& a) {
  Crs crs("sparsemark::peer", a.rows, a.cols, a.entries, Crs::values_type(a.values.get(), a.entries),
          Crs::row_map_type(a.narrow_offsets(), a.rows + 1), Crs::index_type(a.columns.get(), a.entries));
  if (!device::is_gpu()) crs.graph.row_block_offsets = row_blocks(a);
  return crs;
}

class KernelsSpmv : public SpmvOperator {
 public:
  explicit KernelsSpmv(const device::Matrix& a) : a_(crs_of(a)), bytes_(a.product_bytes()) {}

  void apply(double alpha, const double* x, double beta, double* y) override {
    multiply(alpha, a_, Input(x, a_.numCols()), beta, Output(y, a_.numRows()));
  }
  double moved_bytes() const override { return bytes_; }

 private:
  virtual void multiply(double alpha, const Crs& a, const Input& x, double beta, const Output& y) {
    KokkosSparse::spmv("N", alpha, a, x, beta, y);
  }

  Crs a_;
  double bytes_;
};

#if defined(KOKKOSKERNELS_VERSION) && KOKKOSKERNELS_VERSION >= 40300
template <KokkosSparse::SPMVAlgorithm algorithm>
class KernelsSpmvWithHandle : public KernelsSpmv {
 public:
  /// The handle does its analysis in the first product, which thus belongs to the set-up.
  explicit KernelsSpmvWithHandle(const device::Matrix& a) : KernelsSpmv(a) {
    const device::Vector x(a.cols);
    const device::Vector y(a.rows);
    apply(1, x.data(), 0, y.data());
    device::fence();
  }

 private:
  void multiply(double alpha, const Crs& a, const Input& x, double beta, const Output& y) override {
    KokkosSparse::spmv(Space(), &handle_, "N", alpha, a, x, beta, y);
  }

  KokkosSparse::SPMVHandle<Device, Crs, Input, Output> handle_{algorithm};
};

std::vector<SpmvVariant> products() {
  return {{"kokkos-kernels", "Kokkos Kernels' default", factory<KernelsSpmvWithHandle<KokkosSparse::SPMV_DEFAULT>>},
          {"kokkos-kernels-merge", "Kokkos Kernels' merge path",
           factory<KernelsSpmvWithHandle<KokkosSparse::SPMV_MERGE_PATH>>}};
}
#else
std::vector<SpmvVariant> products() { return {{"kokkos-kernels", "Kokkos Kernels", factory<KernelsSpmv>}}; }
#endif

class KernelsVectors : public VectorOperators {
 public:
  explicit KernelsVectors(std::int64_t length) : n_(length) {}

  double dot(const double* x, const double* y) override { return KokkosBlas::dot(Input(x, n_), Input(y, n_)); }
  void axpy(double alpha, const double* x, double* y) override { KokkosBlas::axpy(alpha, Input(x, n_), Output(y, n_)); }
  void xpby(const double* x, double beta, double* y) override {
    KokkosBlas::axpby(1.0, Input(x, n_), beta, Output(y, n_));
  }
  void copy(const double* x, double* y) override { Kokkos::deep_copy(Space(), Output(y, n_), Input(x, n_)); }

 private:
  std::size_t n_;
};

}  // namespace

Peer kokkos_kernels_peer() {
  // Kokkos Kernels is released in step with Kokkos, and old versions do not state their own number.
  return {"kokkos-kernels", device::kokkos_version, products(),
          VectorVariant{"kokkos-kernels", "Kokkos Kernels' BLAS", factory<KernelsVectors>}};
}

}  // namespace sparsemark::detail
