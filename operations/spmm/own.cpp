#include "harness/device/space.hpp"
#include "kernels/spmm/spmm.hpp"
#include "operations/spmm/operation.hpp"

namespace sparsemark::detail {
namespace {

using device::Space;

template <class Layout>
class OwnSpmm : public SpmmOperation {
 public:
  OwnSpmm(const device::Matrix& matrix, int count)
      : SpmmOperation(matrix, count, std::is_same_v<Layout, Kokkos::LayoutRight>),
        plan_(Space(), device::views_of(matrix)) {}

  void apply(double alpha, const double* x, double beta, double* y) override {
    plan_.apply(Space(), alpha, Vectors<const double>(x, a.cols, vectors), beta, Vectors<double>(y, a.rows, vectors));
  }
  double moved_bytes() const override { return plan_.moved_bytes(vectors); }
  std::string plan() const override { return (by_rows ? "LayoutRight; " : "LayoutLeft; ") + plan_.description(); }
  std::string gains_from() const override { return plan_.gains_from(); }

 private:
  template <class T>
  using Vectors = typename Spmm<device::Csr, Layout>::template Vectors<T>;

  Spmm<device::Csr, Layout> plan_;
};

/// Along diagonals, each vector is read in order and the matrix needs no indices. That pays for a few vectors.
std::unique_ptr<SpmmOperation> make_tuned(const device::Matrix& a, int vectors) {
  const bool left = vectors <= std::min(8, SpmmByColumns<device::Csr>::vectors_a_pass) &&
                    row_statistics(Space(), device::views_of(a)).on_diagonals > 0.6;
  if (left) return std::make_unique<OwnSpmm<Kokkos::LayoutLeft>>(a, vectors);
  return std::make_unique<OwnSpmm<Kokkos::LayoutRight>>(a, vectors);
}

void offer(Registry& registry) {
  registry.add<SpmmOperation>(
      {"csr-right", "the CSR arrays, with the vectors in LayoutRight", factory<OwnSpmm<Kokkos::LayoutRight>>});
  registry.add<SpmmOperation>(
      {"sliced-left", "the sliced layout, with the vectors in LayoutLeft", factory<OwnSpmm<Kokkos::LayoutLeft>>});
  registry.add<SpmmOperation>({"tuned", "one of these, chosen from the pattern and the number of vectors", make_tuned});
}

}  // namespace

Provider spmm_operation() { return {{offer}}; }

}  // namespace sparsemark::detail
