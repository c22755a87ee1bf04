#include <cmath>

#include "kernels/spmm/spmm.hpp"
#include "tests/kernels/on_device.hpp"

namespace sparsemark::test {
namespace {

/// The vectors are some of those in wider Views, so that no stride is the extent.
template <class Layout>
void check_vectors(const Rows& a, int count, int spare, double beta) {
  using Matrix = CsrMatrix<Space, double>;
  using Vectors = Kokkos::View<double**, Layout, Space::memory_space>;
  const auto filled = [&](std::size_t length, unsigned seed, double factor) {
    Vectors view("vectors", length + 1, count + spare);
    const auto mirror = Kokkos::create_mirror_view(view);
    for (int v = 0; v <= count; ++v) {
      const auto values = whole_numbers(length, seed + v);
      for (std::size_t i = 0; i < length; ++i) mirror(i, v) = factor * values[i];
    }
    Kokkos::deep_copy(view, mirror);
    return view;
  };
  const auto part = [&](const Vectors& view) {
    return Kokkos::subview(view, std::pair<std::size_t, std::size_t>(0, view.extent(0) - 1), std::pair(0, count));
  };
  const OnDevice<Matrix> device(a);
  const Vectors x = filled(a.cols, 100, 1);
  const Vectors y = filled(a.rows.size(), 200, beta == 0 ? NAN : 1);
  const Spmm<Matrix, Layout> plan(Space(), device.matrix);
  plan.apply(Space(), -2, part(x), beta, part(y));
  Kokkos::fence();
  const auto found = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), y);
  for (int v = 0; v < count + (beta != 0 ? 1 : 0); ++v) {
    const auto old_y = whole_numbers(a.rows.size(), 200 + v);
    const auto expected = v < count ? oracle(a, -2, whole_numbers(a.cols, 100 + v), beta, old_y) : old_y;
    for (std::size_t i = 0; i < expected.size(); ++i)
      ASSERT_EQ(found(i, v), expected[i]) << a.name << ", row " << i << ", vector " << v << " of " << count;
  }
}

TEST(Spmm, MatchesTheOracleInBothLayouts) {
  constexpr int counts[] = {1, 3, 4, 8, 9, 17, 6, 32};
  int turn = 0;
  for (const Rows& a : all_shapes()) {
    const int count = a.rows.size() + a.cols < 600 && turn % 2 == 0 ? 70 : counts[turn % 8];
    const double beta = ++turn % 5 < 2 ? 0 : 3;
    check_vectors<Kokkos::LayoutLeft>(a, count, 1, beta);
    for (const int spare : {1, 2}) check_vectors<Kokkos::LayoutRight>(a, count, spare, beta);
  }
}

TEST(Spmm, TakesEveryWayOfSharingVectorsAmongThreads) {
  Rows arrow = laplacian(23);
  arrow.rows[7].clear();
  for (int column = 0; column < arrow.cols; ++column) arrow.rows[7].push_back({column, 1 + column % 3});
  for (const int count : {2, 5, 8, 16, 24, 32, 80}) {
    for (const Rows& a : {varied(laplacian(23), false), arrow, in_triples(laplacian(19))}) {
      check_vectors<Kokkos::LayoutLeft>(a, count, 1, count % 16 == 0 ? 3 : 0);
      check_vectors<Kokkos::LayoutRight>(a, count, 2, 3);
    }
  }
}

}  // namespace
}  // namespace sparsemark::test
