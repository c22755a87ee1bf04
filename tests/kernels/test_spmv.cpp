#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "kernels/launch/fused_sum.hpp"
#include "kernels/spmv/csr_merge.hpp"
#include "kernels/spmv/csr_row.hpp"
#include "kernels/spmv/spmv.hpp"
#include "kernels/spmv/transposed.hpp"
#include "kernels/vector/dot.hpp"
#include "tests/kernels/plans.hpp"

namespace sparsemark::test {
namespace {

template <class Plan>
std::vector<double> product(const Plan& plan, double alpha, const std::vector<double>& x, double beta,
                            const std::vector<double>& y) {
  using Scalar = typename Plan::Scalar;
  const auto device_x = to_device<Scalar>(x);
  const auto device_y = to_device<Scalar>(y);
  plan.apply(Space(), alpha, device_x, beta, device_y);
  return to_host(device_y);
}

Rows negated(Rows a) {
  for (auto& row : a.rows) {
    for (Entry& entry : row) entry.value = -entry.value;
  }
  return a;
}

/// Symmetric, on a few diagonals at random distances, with gaps in them.
Rows symmetric_band(unsigned seed) {
  std::mt19937 random(seed);
  const int n = 1 + static_cast<int>(random() % 3000);
  Rows a = diagonal(std::vector<int>(n, 1));
  for (int k = 0, distance = 0; k < 1 + static_cast<int>(seed % 7); ++k) {
    distance += 1 + static_cast<int>(random() % (1 + n / 40));
    for (int i = 0; i + distance < n; ++i) {
      if (random() % 20 == 0) continue;
      a.rows[i].push_back({i + distance, 0});
      a.rows[i + distance].push_back({i, 0});
    }
  }
  return varied(a, true);
}

template <class Matrix>
class SpmvTest : public testing::Test {
 protected:
  /// Calls `check(plan)` with each kind of plan.
  template <class Check>
  static void for_each_plan(const Rows& a, const Check& check) {
    const OnDevice<Matrix> device(a);
    const auto with = [&](auto plan) {
      SCOPED_TRACE(a.name + ": " + plan.description());
      check(plan);
    };
    with(detail::CsrRow<Matrix>(Space(), device.matrix));
    with(detail::CsrVector<Matrix>(Space(), device.matrix));
    if constexpr (detail::on_gpu<Space>) with(detail::CsrVector<Matrix>(Space(), device.matrix, 1 << 30));
    with(detail::CsrMerge<Matrix>(Space(), device.matrix));
    with(detail::Sliced<Matrix>(Space(), device.matrix));
    with(detail::Packed<Matrix>(Space(), device.matrix, 1, true));
    with(detail::Packed<Matrix>(Space(), device.matrix, 3, false));
    if constexpr (!detail::on_gpu<Space>) with(detail::Swept<Matrix>(Space(), device.matrix));
    with(Spmv<Matrix>(Space(), device.matrix));
  }

  static void check_products(const Rows& a) {
    const auto x = whole_numbers(a.cols, 1);
    const auto y = whole_numbers(a.rows.size(), 2);
    const std::vector<double> poison(a.rows.size(), NAN);
    const OnDevice<Matrix> other(negated(a));
    for_each_plan(a, [&](auto& plan) {
      EXPECT_EQ(product(plan, 1, x, 0, poison), oracle(a, 1, x, 0, y)) << "β = 0 over NaN";
      EXPECT_EQ(product(plan, -2, x, 3, y), oracle(a, -2, x, 3, y));
      plan.update_values(Space(), other.values);
      EXPECT_EQ(product(plan, 1, x, 1, y), oracle(a, -1, x, 1, y)) << "after update_values";
    });
  }

  static std::string layout_of(const Rows& a) {
    const OnDevice<Matrix> device(a);
    return a.name + ": " + detail::Sliced<Matrix>(Space(), device.matrix).description() + "\n" + a.name + ": " +
           detail::Packed<Matrix>(Space(), device.matrix).description() + "\n";
  }
};

TYPED_TEST_SUITE(SpmvTest, MatrixTypes);

TYPED_TEST(SpmvTest, MatchesTheOracleOnEdgeCases) {
  for (const Rows& a : edge_cases()) this->check_products(a);
}

TYPED_TEST(SpmvTest, MatchesTheOracleOnRandomShapes) {
  for (unsigned seed = 1; seed <= 30; ++seed) this->check_products(random_rows(seed));
  for (unsigned seed = 1; seed <= 6; ++seed) this->check_products(in_triples(random_rows(seed)));
}

TYPED_TEST(SpmvTest, ADotInsideTheProductMatchesTheOracle) {
  using Scalar = typename TypeParam::Scalar;
  using Launch = detail::SummingLauncher<Space, Scalar>;
  const Space space;
  const detail::Reduction<Space, Scalar> reduction(space);
  int fused = 0;
  for (const Rows& a : edge_cases()) {
    if (static_cast<int>(a.rows.size()) != a.cols) continue;
    const OnDevice<TypeParam> device(a);
    const auto x = whole_numbers(a.cols, 1);
    const auto y = oracle(a, 1, x, 0, x);
    const auto check = [&](const auto& plan) {
      if (plan.fusing_items() == 0) return;
      SCOPED_TRACE(a.name + ": " + plan.description());
      const auto device_x = to_device<Scalar>(x);
      const auto device_y = to_device<Scalar>(x);
      const Owned<Scalar> groups("groups", Launch::count(plan.fusing_items()));

      plan.run(space, {1, device_x.data(), 0, device_y.data()}, Launch{space, reduction, groups.data()});
      EXPECT_EQ(to_host(device_y), y);
      const auto parts = to_host(groups);
      EXPECT_EQ(std::accumulate(parts.begin(), parts.end(), 0.0),
                std::inner_product(x.begin(), x.end(), y.begin(), 0.0));
      ++fused;
    };
    check(detail::Sliced<TypeParam>(space, device.matrix));
    if (const auto mirrored = detail::Mirrored<TypeParam>::make(space, device.matrix)) check(*mirrored);
    if (const auto coded = detail::Coded<TypeParam>::make(space, device.matrix)) check(*coded);
    check(detail::Packed<TypeParam>(space, device.matrix, 1, true));
    check(detail::Packed<TypeParam>(space, device.matrix, 1, false));
  }
  EXPECT_GT(fused, 50);
}

TYPED_TEST(SpmvTest, ANanInXReachesOnlyTheRowsThatUseIt) {
  const auto nan_as_half = [](std::vector<double> values) {
    for (double& value : values) value = std::isnan(value) ? 0.5 : value;
    return values;
  };
  for (const Rows& a : {laplacian(20), in_triples(random_rows(2)), random_rows(3), random_rows(4), random_rows(5)}) {
    auto x = whole_numbers(a.cols, 1);
    for (int j = 0; j < a.cols; j += 20) x[j] = NAN;
    const std::vector<double> y(a.rows.size());
    this->for_each_plan(
        a, [&](auto& plan) { EXPECT_EQ(nan_as_half(product(plan, 1, x, 0, y)), nan_as_half(oracle(a, 1, x, 0, y))); });
  }
}

template <class Plan>
void expect_gaps_to_hide_an_infinity(const Plan& plan, const Rows& a) {
  auto x = whole_numbers(a.cols, 1);
  const auto y = whole_numbers(a.cols, 2);
  EXPECT_EQ(product(plan, -2, x, 3, y), oracle(a, -2, x, 3, y));
  x[a.cols / 2] = INFINITY;
  const auto found = product(plan, 1, x, 0, y);
  const auto expected = oracle(a, 1, x, 0, y);
  for (int i = 0; i < a.cols; ++i)
    ASSERT_TRUE(found[i] == expected[i] || (std::isnan(found[i]) && std::isnan(expected[i]))) << i;
}

TYPED_TEST(SpmvTest, OneByteARowServesAMatrixWithFewDifferentRows) {
  using Coded = detail::Coded<TypeParam>;
  for (unsigned seed = 1; seed <= 30; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const int n = 200 + static_cast<int>(random() % 3000);
    const std::vector<int> distances{5 + static_cast<int>(seed), -1, 0, 2, -40};
    Rows a{"", n, std::vector<std::vector<Entry>>(n)};
    for (int i = 0; i < n; ++i) {
      const int kind = static_cast<int>(random() % (2 * seed));
      for (int d = 0; d < 5; ++d) {
        const int column = i + distances[d];
        if (kind % 7 != d && column >= 0 && column < n) a.rows[i].push_back({column, (kind >> d) % 5 - 2});
      }
    }
    auto plan = Coded::make(Space(), OnDevice<TypeParam>(a).matrix);
    ASSERT_TRUE(plan);
    expect_gaps_to_hide_an_infinity(*plan, a);
    a.rows[n / 2].push_back(a.rows[n / 2].back());
    EXPECT_FALSE(Coded::make(Space(), OnDevice<TypeParam>(a).matrix));
  }
  std::vector<int> values(256);
  std::iota(values.begin(), values.end(), 0);
  EXPECT_TRUE(Coded::make(Space(), OnDevice<TypeParam>(diagonal(values)).matrix));
  values.push_back(256);
  EXPECT_FALSE(Coded::make(Space(), OnDevice<TypeParam>(diagonal(values)).matrix));
}

TYPED_TEST(SpmvTest, OneTriangleServesASymmetricMatrixAndNoOther) {
  using Mirrored = detail::Mirrored<TypeParam>;
  for (unsigned seed = 1; seed <= 30; ++seed) {
    SCOPED_TRACE(seed);
    Rows a = symmetric_band(seed);
    const OnDevice<TypeParam> device(a);
    const auto plan = Mirrored::make(Space(), device.matrix);
    ASSERT_TRUE(plan);
    expect_gaps_to_hide_an_infinity(*plan, a);

    auto& row = *std::find_if(a.rows.rbegin(), a.rows.rend(), [](const auto& own) { return own.size() > 1; });
    seed % 3 == 0 ? row.pop_back() : seed % 3 == 1 ? row.push_back(row.back()) : void(++row.back().value);
    EXPECT_FALSE(Mirrored::make(Space(), OnDevice<TypeParam>(a).matrix));
  }
}

TYPED_TEST(SpmvTest, NewValuesMayLoseSymmetryOrRepetition) {
  // Just large enough for the mirrored and the coded layout to be chosen.
  const Rows grid = laplacian(detail::on_gpu<Space> ? 1500 : static_cast<int>(330 * std::sqrt(Space().concurrency())));
  const auto x = whole_numbers(grid.cols, 1);
  const OnDevice<TypeParam> general(varied(grid, false));
  const auto general_bytes = Spmv<TypeParam>(Space(), general.matrix).moved_bytes();
  for (const bool repeated : {true, false}) {
    const Rows a = repeated ? grid : varied(grid, true);
    const OnDevice<TypeParam> device(a);
    Spmv<TypeParam> plan(Space(), device.matrix);
    EXPECT_EQ(plan.gains_from(), repeated ? "repeated values" : "symmetry");
    EXPECT_LT(plan.moved_bytes(), 0.75 * general_bytes);
    EXPECT_TRUE(product(plan, 1, x, 0, x) == oracle(a, 1, x, 0, x));
    plan.update_values(Space(), general.values);
    EXPECT_EQ(plan.gains_from(), "");
    EXPECT_TRUE(product(plan, 1, x, 0, x) == oracle(varied(grid, false), 1, x, 0, x));
  }
}

TEST(TransposedSpmv, MatchesTheOracleBeforeAndAfterNewValues) {
  for (const Rows& a : all_shapes()) {
    SCOPED_TRACE(a.name);
    Rows transpose{"", static_cast<int>(a.rows.size()), std::vector<std::vector<Entry>>(a.cols)};
    for (int i = 0; i < transpose.cols; ++i) {
      for (const Entry& entry : a.rows[i]) transpose.rows[entry.column].push_back({i, entry.value});
    }
    const OnDevice<Wide> device(a);
    const auto x = whole_numbers(transpose.cols, 1);
    const auto y = whole_numbers(a.cols, 2);
    TransposedSpmv<Wide> plan(Space(), device.matrix);
    EXPECT_EQ(product(plan, -2, x, 3, y), oracle(transpose, -2, x, 3, y));
    const OnDevice<Wide> other(negated(a));
    plan.update_values(Space(), other.values);
    EXPECT_EQ(product(plan, 1, x, 0, std::vector<double>(a.cols, NAN)), oracle(transpose, -1, x, 0, y));
  }
}

TYPED_TEST(SpmvTest, RefusesVectorsOfTheWrongLength) {
  const std::vector<double> four(4);
  const std::vector<double> five(5);
  this->for_each_plan(laplacian(2), [&](auto& plan) {
    EXPECT_THROW(product(plan, 1, five, 0, four), std::invalid_argument);
    EXPECT_THROW(product(plan, 1, four, 0, five), std::invalid_argument);
  });
}

/// The products above prove nothing of a coding that they never reach.
TYPED_TEST(SpmvTest, TheTestMatricesReachEveryPartOfTheLayout) {
  std::string seen;
  for (const Rows& a : edge_cases()) seen += this->layout_of(a);
  for (const char* part :
       {"span 65534: sliced, 100% 16-bit", "span 65535: sliced, 100% 32-bit", "span 65534: packed, 100% 16-bit",
        "span 65535: packed, 100% 32-bit", "% 16-bit, 100% in triples", "% 32-bit, 100% in triples", "% diagonal",
        "in long rows", "windows of 256", "windows of 1024", "windows of 4096"}) {
    EXPECT_NE(seen.find(part), std::string::npos) << part << " is not in\n" << seen;
  }
}

TYPED_TEST(SpmvTest, AStencilNeedsAlmostNoIndexBytes) {
  const OnDevice<TypeParam> a(varied(laplacian(256), false));
  const double value_bytes = sizeof(typename TypeParam::Scalar) * (a.matrix.entries() + 2 * a.matrix.rows);
  const double moved = detail::Sliced<TypeParam>(Space(), a.matrix).moved_bytes();
  EXPECT_GT(moved, value_bytes);
  EXPECT_LT(moved, value_bytes + a.matrix.entries());
}

TEST(Spmv, LongRowsTooManyForOneThreadAreAddedUpRight) {
  using Matrix = CsrMatrix<Space, double>;
  Rows a{"", 2600, std::vector<std::vector<Entry>>(2500)};
  for (int i = 0; i < 2500; ++i) {
    for (int k = 0; k < (i % 100 == 0 ? 2500 : 256 + i % 17); ++k)
      a.rows[i].push_back({(i + 7 * k) % a.cols, 1 + k % 5});
  }
  const OnDevice<Matrix> device(a);
  const detail::Sliced<Matrix> plan(Space(), device.matrix);
  const auto x = whole_numbers(a.cols, 1);
  const auto y = whole_numbers(a.rows.size(), 2);
  EXPECT_EQ(product(plan, -2, x, 3, y), oracle(a, -2, x, 3, y));
}

TEST(Spmv, ACpuPadsTriplesToDiagonalsOnlyWhileItsOwnCachesHoldThem) {
  if constexpr (!detail::on_gpu<Space>) {
    using Matrix = CsrMatrix<Space, double>;
    for (const int nodes : {1000, 4000 * Space().concurrency()}) {
      Rows blocks{"", nodes + 41, std::vector<std::vector<Entry>>(3 * static_cast<std::size_t>(nodes))};
      for (int i = 0; i < 3 * nodes; ++i) {
        for (const int distance : {0, 1, 40, 41}) blocks.rows[i].push_back({i / 3 + distance, 1 + (i + distance) % 97});
      }
      const Rows a = in_triples(blocks);
      const OnDevice<Matrix> device(a);
      const detail::Sliced<Matrix> plan(Space(), device.matrix);
      EXPECT_NE(plan.description().find(nodes == 1000 ? "100% diagonal" : "100% in triples"), std::string::npos)
          << plan.description();
      const auto x = whole_numbers(a.cols, 1);
      const auto y = whole_numbers(a.rows.size(), 2);
      EXPECT_TRUE(product(plan, -2, x, 3, y) == oracle(a, -2, x, 3, y));
    }
  }
}

TEST(Spmv, RanksThatShareTheCachesWritePastThemAsOneProcessWould) {
  using Matrix = CsrMatrix<Space, double>;
  const OnDevice<Matrix> device(varied(laplacian(300), false));
  detail::Sliced<Matrix> plan(Space(), device.matrix);
  EXPECT_FALSE(plan.streams());
  plan.share_caches(16);
  EXPECT_EQ(plan.streams(), !detail::on_gpu<Space>);
}

TEST(Spmv, AProductLargeEnoughToWritePastTheCacheIsRightAtAnyAlignment) {
  using Matrix = CsrMatrix<Space, double>;
  const Rows a = varied(laplacian(1151), false);
  const OnDevice<Matrix> device(a);
  const Spmv<Matrix> plan(Space(), device.matrix);
  ASSERT_EQ(detail::is_streaming<Space>(plan.moved_bytes()), !detail::on_gpu<Space>);
  const auto x = whole_numbers(a.cols, 1);
  for (const int shift : {0, 1}) {
    const Owned<double> room("y", a.cols + shift);
    plan.apply(Space(), 2, to_device<double>(x), 0, Matrix::Output(room.data() + shift, a.cols));
    const auto y = to_host(room);
    EXPECT_TRUE(std::vector(y.begin() + shift, y.end()) == oracle(a, 2, x, 0, x));
  }
}

}  // namespace
}  // namespace sparsemark::test

namespace sparsemark::detail {

template PlanFor<CsrMatrix<test::Space, double>> tuned_plan(const test::Space&, const CsrMatrix<test::Space, double>&);
template PlanFor<CsrMatrix<test::Space, float>> tuned_plan(const test::Space&, const CsrMatrix<test::Space, float>&);
template PlanFor<test::Wide> tuned_plan(const test::Space&, const test::Wide&);

}  // namespace sparsemark::detail
