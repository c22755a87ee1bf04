#include <cmath>
#include <numeric>

#include "kernels/solver/solver.hpp"
#include "tests/kernels/plans.hpp"

namespace sparsemark::test {
namespace {

using Matrix = CsrMatrix<Space, double>;
using Numbers = std::vector<double>;

/// Upwind convection along the rows of the grid.
Rows convection(int n, int speed) {
  Rows a = laplacian(n);
  for (int i = 0; i < a.cols; ++i) {
    for (Entry& entry : a.rows[i]) entry.value += entry.column == i ? speed : entry.column == i - 1 ? -speed : 0;
  }
  return a;
}

/// Solves for a known x, and expects to find it.
CgResult expect_solution(Solver<Matrix>& solver, const Rows& a, const CgOptions& options = {1e-10}) {
  const Numbers solution = whole_numbers(a.cols, 1);
  const auto x = to_device<double>(Numbers(a.cols));
  const CgResult result = solver.solve(Space(), to_device<double>(oracle(a, 1, solution, 0, solution)), x, options);
  EXPECT_EQ(result.status, CgStatus::converged) << to_string(result.status);
  const Numbers found = to_host(x);
  double error = 0;
  for (int i = 0; i < a.cols; ++i) error += std::abs(found[i] - solution[i]) / a.cols;
  EXPECT_LT(error, 1e4 * options.tolerance);
  return result;
}

TEST(Solver, EveryMethodTakesEveryPreconditioner) {
  const detail::MakePreconditioner<Matrix> makers[] = {detail::maker_of<Matrix>(Preconditioner::none),
                                                       detail::maker_of<Matrix>(Preconditioner::jacobi), Ilu(), Amg()};
  for (const Krylov method : {Krylov::cg, Krylov::bicgstab, Krylov::gmres}) {
    for (const int n : {1, 5, 30}) {
      const Rows a = convection(n, method == Krylov::cg ? 0 : 2);
      const OnDevice<Matrix> device(a);
      for (const auto& make : makers) {
        SCOPED_TRACE(to_string(method) + (" " + std::to_string(n)) + " " + std::to_string(&make - makers));
        Solver<Matrix> solver(Space(), device.matrix, method, make);
        expect_solution(solver, a);
      }
    }
  }
}

TEST(Solver, GmresAndBicgstabTakeOneStepForEachDistinctEigenvalue) {
  std::vector<int> values(100);
  for (int distinct = 1; distinct <= 4; ++distinct) {
    for (int i = 0; i < 100; ++i) values[i] = (1 + i % distinct) * (i % distinct == 1 ? -1 : 1);
    const OnDevice<Matrix> device(diagonal(values));
    for (const Krylov method : {Krylov::bicgstab, Krylov::gmres}) {
      Solver<Matrix> solver(Space(), device.matrix, method, Preconditioner::none);
      EXPECT_EQ(expect_solution(solver, diagonal(values), {1e-9, 100, Criterion::textbook}).iterations, distinct)
          << to_string(method);
    }
  }
}

/// Chains side by side have no fill, and levels that are wide enough for a launch each.
TEST(Solver, IluIsExactWhereThereIsNoFill) {
  for (const int chains : {1, 3000}) {
    Rows a = diagonal(std::vector<int>(std::size_t{9} * chains, 3));
    for (int i = chains; i < a.cols; ++i) {
      a.rows[i].push_back({i - chains, -1});
      a.rows[i - chains].insert(a.rows[i - chains].begin(), 2, {i, -1});  // Out of order, and repeated.
    }
    const OnDevice<Matrix> device(a);
    Solver<Matrix> solver(Space(), device.matrix, Krylov::gmres, Ilu());
    EXPECT_EQ(expect_solution(solver, a).iterations, 1);
  }
}

TEST(Solver, MultigridTakesFewIterationsAtAnySizeAndLittleMemory) {
  for (const int n : {40, 300}) {
    const Rows a = laplacian(n);
    const OnDevice<Matrix> device(a);
    Solver<Matrix> solver(Space(), device.matrix, Krylov::cg, Amg());
    EXPECT_LE(expect_solution(solver, a, {1e-6, 100, Criterion::textbook}).iterations, 20);
    EXPECT_LT(solver.preconditioner_bytes(), 2 * 12 * device.matrix.entries());
  }
}

TEST(Solver, NewValuesKeepTheAggregatesOrChangeTheChoice) {
  const Rows a = laplacian(50);
  const OnDevice<Matrix> device(a);
  Solver<Matrix> multigrid(Space(), device.matrix, Krylov::cg, Amg());
  const auto levels = [&] { return multigrid.description().substr(multigrid.description().find("levels")); };
  const std::string before = levels();
  const Rows shifted = laplacian(50, 100);  // Afresh, this would have one level.
  const OnDevice<Matrix> second(shifted);
  multigrid.update_values(Space(), second.values);
  EXPECT_EQ(levels(), before);
  EXPECT_LT(expect_solution(multigrid, shifted).iterations, 10);

  Solver<Matrix> automatic(Space(), device.matrix);
  Rows negative = a;
  for (auto& row : negative.rows) {
    for (Entry& entry : row) entry.value = -entry.value;
  }
  for (const auto& [rows, method] :
       {std::pair{convection(50, 3), Krylov::bicgstab}, std::pair{negative, Krylov::cg}, std::pair{a, Krylov::cg}}) {
    const OnDevice<Matrix> next(rows);
    automatic.update_values(Space(), next.values);
    expect_solution(automatic, rows);
    EXPECT_EQ(automatic.attempts().back().method, method);
  }
}

TEST(Solver, ATrialOfJacobiGivesWayToMultigridForGood) {
  Rows a = laplacian(450);
  for (int i = 0; i < a.cols / 5; ++i) a.rows[i].push_back({i, 1});  // A boundary, but far from most rows.
  const OnDevice<Matrix> device(a);
  Solver<Matrix> solver(Space(), device.matrix);
  expect_solution(solver, a);
  ASSERT_EQ(solver.attempts().size(), 2);
  EXPECT_EQ(solver.attempts()[0].result.iterations, 500);
  EXPECT_EQ(solver.attempts()[1].preconditioner, "amg");

  solver.update_values(Space(), device.values);
  EXPECT_LT(expect_solution(solver, a).iterations, 100);
  EXPECT_EQ(solver.attempts().size(), 1);
}

TEST(Solver, FallsBackUnlessTheMethodWasNamed) {
  Rows a = laplacian(8);
  for (int i = 0; i < a.cols; ++i) a.rows[i].push_back({i, -1});  // Indefinite, with a positive diagonal.
  a.rows[0].push_back({0, 1});
  const OnDevice<Matrix> device(a);
  Solver<Matrix> automatic(Space(), device.matrix);
  expect_solution(automatic, a);
  EXPECT_EQ(automatic.attempts().front().result.status, CgStatus::not_positive_definite);

  Solver<Matrix> named(Space(), device.matrix, Krylov::cg);
  const auto b = to_device<double>(whole_numbers(a.cols, 1));
  EXPECT_EQ(named.solve(Space(), b, to_device<double>(Numbers(a.cols))).status, CgStatus::not_positive_definite);
  EXPECT_THROW(Solver<Matrix>(Space(), OnDevice<Matrix>(convection(5, 1)).matrix, Krylov::cg), std::invalid_argument);
}

}  // namespace
}  // namespace sparsemark::test
