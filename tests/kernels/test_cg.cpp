#include <cmath>
#include <numeric>
#include <thread>

#include <utility>
#include "kernels/cg/cg.hpp"
#include "kernels/portability/instances.hpp"
#include "kernels/preconditioners/chebyshev.hpp"
#include "tests/kernels/plans.hpp"

namespace sparsemark::test {
namespace {

using Numbers = std::vector<double>;

double norm(const Numbers& v) { return std::sqrt(std::inner_product(v.begin(), v.end(), v.begin(), 0.0)); }

/// A Laplacian whose first unknown is tied to all others, so that its product has a long row.
Rows arrow(int n) {
  Rows a = laplacian(n, 2);
  a.rows[0].push_back({0, a.cols});
  for (int i = 2 * n; i < a.cols; ++i) {
    a.rows[0].push_back({i, -1});
    a.rows[i].push_back({0, -1});
  }
  return a;
}

template <class Matrix>
class CgTest : public testing::Test {
 protected:
  using Scalar = typename Matrix::Scalar;
  static constexpr double tolerance = sizeof(Scalar) == 4 ? 1e-4 : 1e-10;

  /// Calls `check(result, x)` for the library's solver, and for its iteration as the benchmarks drive it.
  template <class Check>
  static void solve(const Rows& a, const Numbers& b, const Numbers& guess, Preconditioner preconditioner,
                    const CgOptions& options, const Check& check) {
    const OnDevice<Matrix> device(a);
    const auto device_b = to_device<Scalar>(b);
    for (const bool refined : {true, false}) {
      SCOPED_TRACE(a.name + (refined ? ", refined" : ", restarted") +
                   (preconditioner == Preconditioner::jacobi ? ", Jacobi" : ""));
      const auto x = to_device<Scalar>(guess);
      detail::LinearSystem<Matrix> system(Space(), device.matrix);
      const auto made = detail::maker_of<Matrix>(preconditioner)(Space(), system);
      detail::CgIteration<Matrix> iteration(Space(), system, made.get());
      const CgResult result =
          refined ? Cg<Matrix>(Space(), device.matrix, preconditioner).solve(Space(), device_b, x, options)
                  : detail::solve_with(iteration, device_b.data(), x.data(), options);
      check(result, to_host(x));
    }
  }

  /// The library's solver alone, from x = 0, on the matrix with `change(row, column, value)` for each entry.
  template <class Change>
  static std::pair<CgResult, Numbers> solve_changed(const Rows& a, const Change& change, const Numbers& b,
                                                    Preconditioner preconditioner, const CgOptions& options) {
    Numbers values;
    for (int i = 0; i < a.cols; ++i) {
      for (const Entry& entry : a.rows[i]) values.push_back(change(i, entry.column, entry.value));
    }
    OnDevice<Matrix> device(a);
    device.matrix.values = device.values = to_device<Scalar>(values);
    const auto x = to_device<Scalar>(Numbers(a.cols));
    const CgResult result =
        Cg<Matrix>(Space(), device.matrix, preconditioner).solve(Space(), to_device<Scalar>(b), x, options);
    return {result, to_host(x)};
  }

  /// From x = 0, expecting this end and an x without NaN.
  static void expect_end(const Rows& a, const Numbers& b, Preconditioner preconditioner, const CgOptions& options,
                         CgStatus status, std::int64_t iterations) {
    solve(a, b, Numbers(b.size()), preconditioner, options, [&](const CgResult& result, const Numbers& x) {
      EXPECT_EQ(result.status, status) << to_string(result.status);
      EXPECT_EQ(result.iterations, iterations);
      EXPECT_TRUE(std::isfinite(norm(x)));
    });
  }
};

TYPED_TEST_SUITE(CgTest, MatrixTypes);

TYPED_TEST(CgTest, ConvergesFromAGuessAndReportsTheTrueResidual) {
  for (const Rows& a :
       {laplacian(3), laplacian(25), laplacian(190, 1), laplacian(detail::on_gpu<Space> ? 500 : 40, 1), arrow(30)}) {
    const Numbers b = whole_numbers(a.cols, 1);
    for (const auto preconditioner : {Preconditioner::none, Preconditioner::jacobi}) {
      this->solve(a, b, whole_numbers(a.cols, 2), preconditioner, {this->tolerance},
                  [&](const CgResult& result, const Numbers& x) {
                    const double residual = norm(oracle(a, -1, x, 1, b)) / norm(b);
                    EXPECT_EQ(result.status, CgStatus::converged) << to_string(result.status);
                    EXPECT_LE(residual, 1.05 * this->tolerance);
                    EXPECT_NEAR(result.relative_residual, residual, 0.05 * this->tolerance);
                  });
    }
  }
}

/// The iterations that CG takes from x = 0, on the host, with z = `precondition(r)`.
template <class Precondition>
int host_iterations(const Rows& a, Numbers r, double tolerance, const Precondition& precondition) {
  const auto dot = [](const Numbers& x, const Numbers& y) {
    return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
  };
  const double target = tolerance * norm(r);
  Numbers p = precondition(r);
  int count = 0;
  for (double rz = dot(r, p); norm(r) > target; ++count) {
    const Numbers ap = oracle(a, 1, p, 0, p);
    const double alpha = rz / dot(p, ap);
    for (std::size_t i = 0; i < r.size(); ++i) r[i] -= alpha * ap[i];
    const Numbers z = precondition(r);
    const double old_rz = std::exchange(rz, dot(r, z));
    for (std::size_t i = 0; i < r.size(); ++i) p[i] = z[i] + rz / old_rz * p[i];
  }
  return count;
}

TYPED_TEST(CgTest, TakesAsManyIterationsAsCgOnTheHost) {
  for (const Rows& a : {laplacian(25), laplacian(detail::on_gpu<Space> ? 500 : 60, 1), arrow(30)}) {
    const Numbers b = whole_numbers(a.cols, 1);
    for (const auto preconditioner : {Preconditioner::none, Preconditioner::jacobi}) {
      const int expected = host_iterations(a, b, this->tolerance, [&](Numbers r) {
        for (int i = 0; i < a.cols && preconditioner == Preconditioner::jacobi; ++i) {
          double diagonal = 0;
          for (const Entry& entry : a.rows[i]) diagonal += entry.column == i ? entry.value : 0;
          r[i] /= diagonal;
        }
        return r;
      });
      this->solve(
          a, b, Numbers(a.cols), preconditioner, {this->tolerance, 10000, Criterion::textbook},
          [&](const CgResult& result, const Numbers&) { EXPECT_NEAR(result.iterations, expected, 2 + expected / 4.); });
    }
  }
}

TYPED_TEST(CgTest, ChebyshevTakesTheIterationsOfItsPolynomial) {
  using Scalar = typename TypeParam::Scalar;
  for (const Rows& a : {laplacian(25), laplacian(60)}) {
    const OnDevice<TypeParam> device(a);
    const Numbers b = whole_numbers(a.cols, 1);
    // 1 − λ p(λ) = T₃(t) / T₃(t₀), for t = t₀ − λ / radius, on [2.2 / 28, 2.2]. Here D is 4 and λ is under 2.
    const double radius = 1.1 * 27 / 28;
    const double t0 = 29.0 / 27;
    const int expected = host_iterations(a, b, this->tolerance, [&](const Numbers& r) {
      const Numbers once = oracle(a, 1 / (4 * radius), r, 0, r);
      Numbers z = oracle(a, 1 / radius, once, -12 * t0, once);
      for (int i = 0; i < a.cols; ++i) z[i] += (12 * t0 * t0 - 3) * r[i];
      return z;
    });
    const auto x = to_device<Scalar>(Numbers(a.cols));
    const CgResult result = Cg<TypeParam>(Space(), device.matrix, Chebyshev())
                                .solve(Space(), to_device<Scalar>(b), x, {this->tolerance, 10000, Criterion::textbook});
    EXPECT_EQ(result.status, CgStatus::converged) << to_string(result.status);
    EXPECT_LE(norm(oracle(a, -1, to_host(x), 1, b)), 1.05 * this->tolerance * norm(b));
    EXPECT_NEAR(result.iterations, expected, 2 + expected / 8.);
    EXPECT_THROW(Cg<TypeParam>(Space(), device.matrix, Chebyshev{2}), std::invalid_argument);
  }
}

TYPED_TEST(CgTest, TakesOneStepForEachDistinctEigenvalue) {
  std::vector<int> values(100);
  for (int distinct = 1; distinct <= 4; ++distinct) {
    for (int i = 0; i < 100; ++i) values[i] = 1 << i % distinct;
    const Numbers b(100, 1);
    const CgOptions options{this->tolerance, 100, Criterion::textbook};
    this->expect_end(diagonal(values), b, Preconditioner::none, options, CgStatus::converged, distinct);
    this->expect_end(diagonal(values), b, Preconditioner::jacobi, options, CgStatus::converged, 1);
  }
}

TYPED_TEST(CgTest, AZeroRightHandSideGivesZeroAtOnce) {
  this->solve(laplacian(5), Numbers(25), Numbers(25, 3), Preconditioner::none, {},
              [](const CgResult& result, const Numbers& x) {
                EXPECT_EQ(result.status, CgStatus::converged);
                EXPECT_EQ(result.iterations, 0);
                EXPECT_EQ(result.relative_residual, 0);
                EXPECT_EQ(x, Numbers(25));
              });
  this->expect_end(diagonal({}), {}, Preconditioner::jacobi, {}, CgStatus::converged, 0);
}

TYPED_TEST(CgTest, StopsExactlyAtTheIterationLimit) {
  for (const Rows& a : {laplacian(25), arrow(30), laplacian(60)}) {
    for (const int limit : {0, 1, 7, 19}) {
      this->expect_end(a, whole_numbers(a.cols, 1), Preconditioner::none, {1e-12, limit}, CgStatus::iteration_limit,
                       limit);
    }
  }
}

TYPED_TEST(CgTest, ASmallSystemGoesOnFromOneLaunchToTheNext) {
  // A chain, whose residual reaches the far end only after as many steps as it has links.
  Rows chain{"chain", 1000, std::vector<std::vector<Entry>>(1000)};
  for (int i = 0; i < chain.cols; ++i) {
    chain.rows[i].push_back({i, 2});
    if (i > 0) chain.rows[i].push_back({i - 1, -1});
    if (i + 1 < chain.cols) chain.rows[i].push_back({i + 1, -1});
  }
  const OnDevice<TypeParam> device(chain);
  const detail::LinearSystem<TypeParam> system(Space(), device.matrix);
  detail::CgIteration<TypeParam> iteration(Space(), system, nullptr);
  Numbers b(chain.cols);
  b[0] = 1;
  const auto device_b = to_device<typename TypeParam::Scalar>(b);
  const auto x = to_device<typename TypeParam::Scalar>(Numbers(chain.cols));
  iteration.start(device_b.data(), x.data(), 0);
  // After k steps the residual is 1 / (k + 1).
  for (const int steps : {9, 99, 499}) {
    const CgResult result = iteration.iterate(steps - iteration.iterate(0).iterations);
    EXPECT_EQ(result.iterations, steps);
    EXPECT_NEAR(result.relative_residual * (steps + 1), 1, 0.02);
  }
}

TYPED_TEST(CgTest, SaysWhenTheMatrixIsNotPositiveDefinite) {
  std::vector<int> large(detail::on_gpu<Space> ? 600000 : 3000, 1);
  std::fill(large.begin() + large.size() / 2, large.end(), -1);
  this->expect_end(diagonal(large), Numbers(large.size(), 1), Preconditioner::none, {}, CgStatus::not_positive_definite,
                   0);
  this->expect_end(diagonal({1, -1}), {1, 1}, Preconditioner::none, {}, CgStatus::not_positive_definite, 0);
  this->expect_end(diagonal({4, -1}), {1, 1}, Preconditioner::none, {}, CgStatus::not_positive_definite, 1);
}

TYPED_TEST(CgTest, SaysWhenASumIsNotFinite) {
  this->expect_end(diagonal({1, 2}), {1, NAN}, Preconditioner::none, {}, CgStatus::breakdown, 0);
  this->expect_end(diagonal({1, 2}), {1, INFINITY}, Preconditioner::jacobi, {}, CgStatus::breakdown, 0);
}

TYPED_TEST(CgTest, DoesNotClaimAToleranceThatRoundingForbids) {
  const CgOptions options{this->tolerance * this->tolerance / 100};
  this->solve(laplacian(12), whole_numbers(144, 1), Numbers(144), Preconditioner::none, options,
              [&](const CgResult& result, const Numbers&) {
                EXPECT_EQ(result.status, CgStatus::stagnated) << to_string(result.status);
                EXPECT_LT(result.relative_residual, this->tolerance);
              });
}

TYPED_TEST(CgTest, ScalingTheSystemScalesTheSolutionAndNothingElse) {
  const Rows a = laplacian(6, 1);
  const Numbers solution = whole_numbers(a.cols, 1);
  const double far = sizeof(typename TypeParam::Scalar) == 4 ? 1e24 : 1e200;
  for (const auto preconditioner : {Preconditioner::none, Preconditioner::jacobi}) {
    for (const auto& [of_a, of_b] :
         {std::pair{1.0, far}, {1, 1 / far}, {far, 1}, {1 / far, 1}, {far, far}, {1 / far, 1 / far}}) {
      const auto scaled = [factor = of_a](int, int, double value) { return factor * value; };
      const auto [result, x] =
          this->solve_changed(a, scaled, oracle(a, of_b, solution, 0, solution), preconditioner, {this->tolerance});
      EXPECT_EQ(result.status, CgStatus::converged) << of_a << " " << of_b << " " << to_string(result.status);
      for (int i = 0; i < a.cols; ++i) ASSERT_NEAR(x[i] * (of_a / of_b), solution[i], 10 * this->tolerance);
    }
  }
}

TYPED_TEST(CgTest, HeavyRowsDoNotHideTheOthers) {
  const Rows a = laplacian(12);
  const double penalty = sizeof(typename TypeParam::Scalar) == 4 ? 1e15 : 1e30;
  const Numbers solution = whole_numbers(a.cols, 1);
  Numbers b = oracle(a, 1, solution, 0, solution);
  for (int i = 0; i < 12; ++i) b[i] = penalty * solution[i];
  const auto penalised = [=](int i, int j, double value) { return i == j && i < 12 ? penalty : value; };
  for (const auto preconditioner : {Preconditioner::none, Preconditioner::jacobi}) {
    const auto [result, x] = this->solve_changed(a, penalised, b, preconditioner, {this->tolerance});
    EXPECT_EQ(result.status, CgStatus::converged) << to_string(result.status);
    EXPECT_EQ(result.equilibrated, preconditioner == Preconditioner::none);
    for (int i = 0; i < a.cols; ++i) ASSERT_NEAR(x[i], solution[i], 10 * this->tolerance);
  }
  EXPECT_EQ(
      this->solve_changed(a, penalised, b, Preconditioner::none, {1e-4, 100, Criterion::textbook}).first.iterations, 1);
}

TYPED_TEST(CgTest, AnInconsistentSystemIsCalledSingularAndLeavesTheGuess) {
  const Rows a = laplacian(10);
  const auto neumann = [&](int i, int j, double value) { return i == j ? a.rows[i].size() - 1.0 : value; };
  Numbers b = whole_numbers(a.cols, 1);
  b[0] += 20 - std::accumulate(b.begin(), b.end(), 0.0);
  for (const auto preconditioner : {Preconditioner::none, Preconditioner::jacobi}) {
    const auto [result, x] = this->solve_changed(a, neumann, b, preconditioner, {this->tolerance});
    EXPECT_TRUE(result.status == CgStatus::singular || result.status == CgStatus::diverged) << to_string(result.status);
    EXPECT_LT(result.iterations, 200);
    EXPECT_EQ(x, Numbers(a.cols));
  }
}

TEST(Cg, SixteenSmallSolvesAtOnceAllFinishWithTheSameBits) {
  if (!detail::on_gpu<Space>) GTEST_SKIP() << "a host space runs one kernel at a time";
  using Matrix = CsrMatrix<Space, double>;
  constexpr int count = 16;
  // As large as a solve in one launch can be, so that each asks for a quarter of the device.
  const Rows a = laplacian(static_cast<int>(std::sqrt(Space().concurrency() / 2)));
  const OnDevice<Matrix> device(a);
  ASSERT_TRUE(detail::is_launch_bound<Space>(a.cols, device.matrix.entries(), Space().concurrency()));
  const auto b = to_device<double>(whole_numbers(a.cols, 1));
  const auto alone = to_device<double>(Numbers(a.cols));
  ASSERT_EQ(Cg<Matrix>(Space(), device.matrix).solve(Space(), b, alone).status, CgStatus::converged);

  const detail::Instances<Space> streams(Space(), count);
  std::vector<std::unique_ptr<Cg<Matrix>>> solvers(count);
  std::vector<Owned<double>> solutions(count);
  for (int i = 0; i < count; ++i) {
    solvers[i] = std::make_unique<Cg<Matrix>>(streams[i], device.matrix);
    solutions[i] = to_device<double>(Numbers(a.cols));
  }
  Kokkos::fence();
  std::vector<std::thread> threads(count);
  for (int i = 0; i < count; ++i) threads[i] = std::thread([&, i] { solvers[i]->solve(streams[i], b, solutions[i]); });
  for (std::thread& thread : threads) thread.join();
  for (const Owned<double>& x : solutions) EXPECT_TRUE(to_host(x) == to_host(alone));
}

TYPED_TEST(CgTest, RefusesWhatItCannotSolve) {
  const OnDevice<TypeParam> rectangular(Rows{"", 3, {{{0, 1}}, {{1, 1}}}});
  EXPECT_THROW(Cg<TypeParam>(Space(), rectangular.matrix), std::invalid_argument);
  const OnDevice<TypeParam> no_diagonal(Rows{"", 2, {{{0, 2}, {1, 1}}, {{0, 1}}}});
  try {
    const Cg<TypeParam> solver(Space(), no_diagonal.matrix, Preconditioner::jacobi);
    ADD_FAILURE() << "a missing diagonal entry was accepted";
  } catch (const std::invalid_argument& error) {
    EXPECT_EQ(std::string(error.what()).substr(0, 6), "row 2 ");
  }
}

TYPED_TEST(CgTest, NewValuesReachTheProductAndThePreconditioner) {
  using Scalar = typename TypeParam::Scalar;
  std::vector<int> values(64, 1);
  const OnDevice<TypeParam> first(diagonal(values));
  Numbers expected(64);
  for (int i = 0; i < 64; ++i) expected[i] = 1.0 / (values[i] = 1 << i % 5);
  const OnDevice<TypeParam> second(diagonal(values));
  Cg<TypeParam> solver(Space(), first.matrix, Preconditioner::jacobi);
  solver.update_values(Space(), second.values);
  const auto x = to_device<Scalar>(Numbers(64));
  EXPECT_EQ(solver.solve(Space(), to_device<Scalar>(Numbers(64, 1)), x).iterations, 1);
  EXPECT_EQ(to_host(x), expected);
}

}  // namespace
}  // namespace sparsemark::test
