#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "matrices/spec.hpp"
#include "operations/cg/verify.hpp"

namespace sparsemark::detail {
namespace {

/// In plain doubles and from the last entry to the first, as a right kernel might.
HostArray<double> backward_product(const HostMatrix& a, const HostArray<double>& x) {
  HostArray<double> y(a.rows);
  for (int row = 0; row < a.rows; ++row) {
    y[row] = 0;
    for (auto j = a.offsets[row + 1]; j-- > a.offsets[row];) y[row] += a.values[j] * x[a.columns[j]];
  }
  return y;
}

TEST(Verify, PassesAnotherOrderOfSummingAndCatchesEveryDamagedRow) {
  const HostMatrix a = load_matrix("rmat:scale=8,degree=20");
  const HostArray<double> x = random_vector(a.cols, 1);
  const Expected expected = expected_product(a, 1, x, 0, {});
  const HostArray<double> right = backward_product(a, x);
  EXPECT_EQ(compare(right, expected).problem, "");
  for (int row = 0; row < a.rows; ++row) {
    for (const double damage : {1e-9, double{NAN}, double{INFINITY}}) {
      HostArray<double> wrong = right;
      wrong[row] += damage;
      EXPECT_EQ(compare(wrong, expected).problem.find("element " + std::to_string(row + 1) + " is"), 0U);
    }
  }
}

TEST(Verify, CatchesEveryDamagedElementOfSeveralVectorsInBothLayouts) {
  constexpr int vectors = 3;
  const HostMatrix a = load_matrix("rmat:scale=9,degree=4");
  const HostArray<double> x = random_vector(vectors * a.cols, 1);
  for (const Strides strides : {Strides{vectors, 1}, Strides{1, a.rows}}) {
    const auto at = [&](int i, int v) { return i * strides.element + v * strides.vector; };
    HostArray<double> y = random_vector(vectors * a.rows, 2);
    for (int v = 0; v < vectors; ++v) {
      HostArray<double> one(a.cols);
      for (int i = 0; i < a.cols; ++i) one[i] = x[at(i, v)];
      const HostArray<double> product = backward_product(a, one);
      for (int i = 0; i < a.rows; ++i) y[at(i, v)] = 3 * product[i] - y[at(i, v)] / 2;
    }
    EXPECT_EQ(compare_products(a, vectors, 3, x, strides, -0.5, 2, y, strides).problem, "");
    for (int place = 0; place < vectors * a.rows; ++place) {
      HostArray<double> wrong = y;
      wrong[at(place % a.rows, place / a.rows)] += place % 2 == 0 ? 1e-9 : NAN;
      const std::string name =
          "in vector " + std::to_string(place / a.rows + 1) + ", element " + std::to_string(place % a.rows + 1) + " is";
      EXPECT_EQ(compare_products(a, vectors, 3, x, strides, -0.5, 2, wrong, strides).problem.find(name), 0U);
    }
  }
}

TEST(Verify, CatchesADotThatLostOneElement) {
  const HostArray<double> x = random_vector(1 << 20, 1);
  const HostArray<double> y = random_vector(1 << 20, 2);
  HostArray<double> sum(1);
  sum[0] = 0;
  for (std::size_t i = 1; i < x.size(); ++i) sum[0] += x[i] * y[i];
  EXPECT_NE(compare(sum, expected_dot(x, y)).problem, "");
  sum[0] += x[0] * y[0];
  EXPECT_EQ(compare(sum, expected_dot(x, y)).problem, "");
}

TEST(Verify, PassesASerialDotInFloatAndCatchesALostElement) {
  for (int seed = 0; seed < 20; ++seed) {
    const HostArray<double> x = rounded<float>(random_vector(1 << (seed % 19), 2 * seed));
    const HostArray<double> y = rounded<float>(random_vector(1 << (seed % 19), 2 * seed + 1));
    const Expected expected = expected_dot(x, y, precision_of<float>);
    float sum = 0;
    for (std::size_t i = 1; i < x.size(); ++i) sum += static_cast<float>(x[i] * y[i]);
    EXPECT_NE(compare({sum}, expected).problem, "") << seed;
    EXPECT_EQ(compare({sum + static_cast<float>(x[0] * y[0])}, expected).problem, "") << seed;
  }
}

/// CG from x = 0, or steepest descent if it is not to be `conjugate`.
std::pair<CgResult, HostArray<double>> descend(const KnownSystem& system, int iterations, bool conjugate) {
  HostArray<double> r = system.b;
  HostArray<double> p = r;
  HostArray<double> x = r;
  std::fill(x.begin(), x.end(), 0);
  for (int step = 0; step < iterations; ++step) {
    const HostArray<double> ap = backward_product(system.a, p);
    const double rr = exact_dot(r, r);
    const double alpha = rr / exact_dot(p, ap);
    for (std::size_t i = 0; i < x.size(); ++i) {
      x[i] += alpha * p[i];
      r[i] -= alpha * ap[i];
    }
    const double beta = conjugate ? exact_dot(r, r) / rr : 0;
    for (std::size_t i = 0; i < x.size(); ++i) p[i] = r[i] + beta * p[i];
  }
  return {{CgStatus::iteration_limit, iterations, relative_residual(system.a, system.b, x)}, x};
}

TEST(VerifyCg, PassesCgAlone) {
  const HostMatrix a = load_matrix("stencil:points=5,n=30,shift=0.001");
  const KnownSystem system(a);
  for (const int iterations : {4, 10, 24}) {
    const CgReference reference(system, Preconditioner::none, iterations);
    auto [result, x] = descend(system, iterations, true);
    EXPECT_EQ(reference.check(result, x).problem, "");
    result.relative_residual *= 0.999;
    EXPECT_EQ(reference.check(result, x).problem.find("reports a residual"), 0U);

    const auto [early, early_x] = descend(system, iterations - 1, true);
    EXPECT_EQ(reference.check(early, early_x).problem.find("took "), 0U);
    const auto [steepest, steepest_x] = descend(system, iterations, false);
    EXPECT_NE(reference.check(steepest, steepest_x).problem.find("from the solution"), std::string::npos);
  }
}

TEST(VerifyCg, StillCatchesSteepestDescentInFloat) {
  const HostMatrix a = load_matrix("stencil:points=5,n=30,shift=0.001");
  const KnownSystem system(a);
  for (const int iterations : {4, 10, 24}) {
    const CgReference reference(system, Preconditioner::none, iterations, 0, precision_of<float>);
    const auto [result, x] = descend(system, iterations, true);
    EXPECT_EQ(reference.check(result, rounded<float>(x)).problem, "");
    const auto [steepest, steepest_x] = descend(system, iterations, false);
    EXPECT_NE(reference.check(steepest, steepest_x).problem, "");
  }
}

TEST(VerifyCg, TimesNoIterationPastConvergence) {
  const HostMatrix a = load_matrix("banded:n=1000,width=3");
  const KnownSystem system(a);
  const auto iterations = static_cast<int>(CgReference(system, Preconditioner::none, 1000).iterations());
  EXPECT_GT(descend(system, iterations, true).first.relative_residual, 1e-10);
  EXPECT_LT(descend(system, iterations + 1, true).first.relative_residual, 1e-10);
}

}  // namespace
}  // namespace sparsemark::detail
