#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/launch/fused_sum.hpp"
#include "kernels/spmv/csr_merge.hpp"
#include "kernels/spmv/csr_row.hpp"
#include "kernels/spmv/spmv.hpp"
#include "kernels/vector/dot.hpp"
#include "tests/kernels/on_device.hpp"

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
  const OnDevice<TypeParam> a(laplacian(256));
  const double value_bytes = sizeof(typename TypeParam::Scalar) * (a.matrix.entries() + 2 * a.matrix.rows);
  const double moved = detail::Sliced<TypeParam>(Space(), a.matrix).moved_bytes();
  EXPECT_GT(moved, value_bytes);
  EXPECT_LT(moved, value_bytes + a.matrix.entries());
}

TEST(Spmv, AProductLargeEnoughToWritePastTheCacheIsRightAtAnyAlignment) {
  using Matrix = CsrMatrix<Space, double>;
  const Rows a = laplacian(1101);
  const OnDevice<Matrix> device(a);
  const Spmv<Matrix> plan(Space(), device.matrix);
  ASSERT_GT(plan.moved_bytes(), detail::Shape<Space>::streaming_bytes);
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
