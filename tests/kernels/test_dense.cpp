// Small whole numbers make every product exact, so results are compared bit for bit.

#include <cmath>
#include <random>

#include "kernels/dense/baselines.hpp"
#include "kernels/dense/batched.hpp"
#include "kernels/dense/transpose.hpp"
#include "kernels/dense/tuned.hpp"
#include "kernels/portability/instances.hpp"
#include "tests/kernels/on_device.hpp"

namespace sparsemark::test {

using namespace detail;

/// A block of a larger array, `margin` values in from the start of each row.
struct Placed {
  std::int64_t rows;
  std::int64_t cols;
  int margin;
  std::vector<double> values;

  /// Around the block lies `around`.
  Placed(std::int64_t height, std::int64_t width, int offset, int seed, double around)
      : rows(height), cols(width), margin(offset), values(whole_numbers(rows * (cols + margin) + margin, seed)) {
    for (std::int64_t i = 0; i <= rows; ++i) std::fill_n(values.begin() + i * (cols + margin), margin, around);
  }

  double& operator()(std::int64_t i, std::int64_t j) { return values[i * (cols + margin) + margin + j]; }
  template <class T>
  DenseMatrix<T> in(const Owned<T>& array) const {
    return {array.data() + margin, rows, cols, cols + margin};
  }
};

template <class T>
void expect_right_products(std::int64_t m, std::int64_t n, std::int64_t k, int margin, bool adds) {
  Placed a(m, k, margin, 1, NAN);
  Placed b(k, n, margin, 2, NAN);
  Placed before(m, n, margin, 3, 7);
  Placed after = before;
  for (std::int64_t i = 0; i < m; ++i) {
    for (std::int64_t j = 0; j < n && !adds; ++j) before(i, j) = NAN, after(i, j) = 0;
    for (std::int64_t l = 0; l < k; ++l) {
      for (std::int64_t j = 0; j < n; ++j) after(i, j) += a(i, l) * b(l, j);
    }
  }

  using Shapes = Blockings<Space, T>;
  const auto device_a = to_device<T>(a.values);
  const auto device_b = to_device<T>(b.values);
  int variant = 0;
  for (const auto product : {gemm_naive<Space, T>, gemm_tiled<8, Space, T>, gemm_tiled<32, Space, T>,
                             gemm_blocked<typename Shapes::Small, Space, T>,
                             gemm_blocked<typename Shapes::Large, Space, T>, gemm_tuned<Space, T>}) {
    const auto c = to_device<T>(before.values);
    product(Space(), {a.in(device_a).to_read(), b.in(device_b).to_read(), before.in(c), adds});
    EXPECT_TRUE(to_host(c) == after.values)
        << "variant " << variant << " on " << m << "x" << n << "x" << k << ", margin " << margin << ", adds " << adds;
    ++variant;
  }
}

template <class Scalar>
class DenseTest : public testing::Test {};

using DenseScalars = testing::Types<double, float>;
TYPED_TEST_SUITE(DenseTest, DenseScalars);

TYPED_TEST(DenseTest, ProductsAreExactAtTheEdgesOfBlocksAndTouchNothingElse) {
  constexpr int sizes[][3] = {{0, 5, 3},   {5, 0, 3},       {5, 3, 0},       {1, 1, 1},     {1, 300, 2},
                              {1, 1, 999}, {192, 256, 128}, {200, 260, 260}, {193, 257, 33}};
  for (const auto& [m, n, k] : sizes) {
    expect_right_products<TypeParam>(m, n, k, 0, false);
    expect_right_products<TypeParam>(m, n, k, 4, true);
    expect_right_products<TypeParam>(m, n, k, 1, false);
  }
}

TYPED_TEST(DenseTest, ProductsAreExactOnRandomShapes) {
  std::mt19937 random(8);
  const auto draw = [&](int most) { return static_cast<int>(random() % (most + 1)); };
  for (int trial = 0; trial < 25; ++trial) {
    const int m = draw(140);
    const int n = draw(140);
    const int k = draw(140);
    expect_right_products<TypeParam>(m, n, k, draw(5), trial % 2 == 0);
  }
}

TYPED_TEST(DenseTest, ArrayOperationsMatchTheirFormulas) {
  for (const Batch& batch :
       {Batch{0, 3, 3}, {2, 0, 5}, {1, 1, 1}, {300, 1, 7}, {3, 64, 64}, {3, 65, 130}, {2, 700, 99}}) {
    const std::int64_t length = batch.rows * batch.cols;
    // One value more, which must stay as it is.
    auto x = whole_numbers(batch.values() + 1, 1);
    if (batch.count > 2) std::fill_n(x.begin() + length, length, 0);
    const auto y = whole_numbers(x.size(), 2);
    const auto factors = whole_numbers(batch.count, 3);
    std::vector<double> sum = y;
    std::vector<double> scaled = y;
    std::vector<double> turned = y;
    std::vector<double> squares(batch.count);
    for (std::int64_t i = 0; i < batch.values(); ++i) {
      const std::int64_t array = i / length;
      sum[i] = x[i] + y[i];
      scaled[i] = factors[array] * x[i];
      turned[array * length + i % batch.cols * batch.rows + i % length / batch.cols] = x[i];
      squares[array] += x[i] * x[i];
    }

    const auto in = to_device<TypeParam>(x);
    const auto result_of = [&](const auto& operation) {
      const auto out = to_device<TypeParam>(y);
      operation(out.data());
      return to_host(out);
    };
    const auto device_factors = to_device<TypeParam>(factors);
    const Normaliser<Space, TypeParam> normalise(batch);
    EXPECT_EQ(result_of([&](auto* z) { add_arrays(Space(), batch, in.data(), z, z); }), sum);
    EXPECT_EQ(result_of([&](auto* z) { scale_arrays(Space(), batch, device_factors.data(), in.data(), z); }), scaled);
    EXPECT_EQ(result_of([&](auto* z) { transpose_arrays(Space(), batch, in.data(), z); }), turned);
    const auto unit = result_of([&](auto* z) { normalise(Space(), in.data(), z); });
    EXPECT_EQ(unit.back(), y.back());
    for (std::int64_t i = 0; i < batch.values(); ++i) {
      const double right = x[i] == 0 ? 0 : x[i] / std::sqrt(squares[i / length]);
      ASSERT_NEAR(unit[i], right, 2 * std::numeric_limits<TypeParam>::epsilon() * std::abs(right)) << i;
    }
  }
}

TEST(Dense, RefusesShapesThatDoNotConform) {
  const DenseMatrix<const double> a{nullptr, 2, 3};
  EXPECT_THROW(gemm_tuned<Space>(Space(), Gemm<double>{a, a, {nullptr, 2, 3}}), std::invalid_argument);
  EXPECT_THROW(gemm_naive<Space>(Space(), Gemm<double>{a, {nullptr, 3, 4, 2}, {nullptr, 2, 4}}), std::invalid_argument);
}

template <int Threads, int Bytes>
struct Greedy {
  static constexpr int team_size = Threads;
  static constexpr int resident_teams = on_gpu<Space> ? 1 : 0;
  static constexpr int scratch_bytes = Bytes;

  KOKKOS_FUNCTION void operator()(const Team<Space>& /*team*/) const {}
};

TEST(Dense, RefusesALaunchPastTheDevicesLimits) {
  EXPECT_THROW(for_each_block_of(Space(), "test", 1, Greedy<1, 1 << 30>()), PastDeviceLimit);
  EXPECT_THROW(for_each_block_of(Space(), "test", std::int64_t{1} << 31, Greedy<1, 8>()), PastDeviceLimit);
}

TEST(Instances, AnEventHoldsOneBackUntilAnotherIsDone) {
  // One element with a long sum, so that the second product would otherwise start far too early.
  constexpr int depth = 200000;
  const auto ones = to_device<double>(std::vector<int>(depth, 1));
  const auto results = to_device<double>(std::vector<int>(2));
  double* const first = results.data();
  const Instances<Space> instances(Space(), 2);
  Event<Space> start;
  Event<Space> middle;
  Event<Space> end;
  EXPECT_TRUE(start.done());

  start.record(instances[0]);
  gemm_naive(instances[0], Gemm<double>{{ones.data(), 1, depth}, {ones.data(), depth, 1}, {first, 1, 1}});
  middle.record(instances[0]);
  middle.hold_back(instances[1]);
  gemm_naive(instances[1], Gemm<double>{{first, 1, 1}, {first, 1, 1}, {first + 1, 1, 1}});
  end.record(instances[1]);
  end.wait();

  EXPECT_TRUE(start.done() && middle.done() && end.done());
  EXPECT_EQ(to_host(results), (std::vector<double>{depth, 1.0 * depth * depth}));
}

}  // namespace sparsemark::test
