#include <fmt/format.h>

#include <array>
#include <cmath>
#include <numeric>

#include "matrices/describe.hpp"
#include "matrices/recipe.hpp"
#include "tests/matrices/helpers.hpp"

namespace sparsemark::detail {
namespace {

void expect_near(const Entries& found, const Entries& expected) {
  ASSERT_EQ(found.size(), expected.size());
  for (const auto& [at, value] : expected) ASSERT_NEAR(found.at(at), value, 1e-14 * (1 + std::abs(value)));
}

/// By dense Cholesky factorisation.
double least_pivot(const HostMatrix& matrix) {
  std::vector<std::vector<double>> a(matrix.rows, std::vector<double>(matrix.rows));
  for (const auto& [at, value] : entries_of(matrix)) a[at.first][at.second] = value;
  double least = a[0][0];
  for (int k = 0; k < matrix.rows && least > 0; ++k) {
    least = std::min(least, a[k][k]);
    for (int i = k + 1; i < matrix.rows; ++i) {
      for (int j = k + 1; j <= i && a[i][k] != 0; ++j) a[i][j] -= a[i][k] * a[j][k] / a[k][k];
    }
  }
  return least;
}

/// Adds up the fluxes face by face.
Entries finite_volumes(int dim, int n, double jump, double anisotropy, double convection) {
  const auto c = [&](int p) { return ((p % n >> 4) ^ (p / n % n >> 4) ^ (p / n / n >> 4)) & 1 ? jump : 1.0; };
  Entries a;
  for (int p = 0; p < std::pow(n, dim); ++p) {
    for (int axis = 0, stride = 1; axis < dim; ++axis, stride *= n) {
      const double scale = axis == 0 ? anisotropy : 1;
      const int place = p / stride % n, q = p + stride;
      a[{p, p}] += convection + scale * c(p) * ((place == 0) + (place == n - 1));
      if (place == n - 1) continue;
      const double flux = scale * 2 / (1 / c(p) + 1 / c(q));
      a[{p, p}] += flux;
      a[{q, q}] += flux;
      a[{p, q}] -= flux;
      a[{q, p}] -= flux + convection;
    }
  }
  return a;
}

/// Adds up Bᵀ D B over the Gauss points of each element, in Voigt's notation.
Entries finite_elements(int n, double nu) {
  const double scale = 1 / ((1 + nu) * (1 - 2 * nu));
  const auto d = [&](int r, int s) {
    return scale * (r < 3 && s < 3 ? (r == s ? 1 - nu : nu) : (r == s) * (0.5 - nu));
  };
  Entries a;
  for (int sample = 0; sample < 8 * n * n * n; ++sample) {
    const int element = sample / 8;
    std::map<int, std::array<double, 6>> strains;
    for (int corner = 0; corner < 8; ++corner) {
      std::array<double, 3> g{1, 1, 1};
      for (int axis = 0; axis < 3; ++axis) {
        const double t = 0.5 + (sample >> axis & 1 ? 0.5 : -0.5) / std::sqrt(3.0);
        const bool high = corner >> axis & 1;
        for (int k = 0; k < 3; ++k) g[k] *= k == axis ? (high ? 1 : -1) : (high ? t : 1 - t);
      }
      const int x = element % n + corner % 2, y = element / n % n + corner / 2 % 2, z = element / n / n + corner / 4;
      if (z == 0) continue;
      const int first = 3 * (x + (n + 1) * (y + (n + 1) * (z - 1)));
      strains[first] = {g[0], 0, 0, g[1], 0, g[2]};
      strains[first + 1] = {0, g[1], 0, g[0], g[2], 0};
      strains[first + 2] = {0, 0, g[2], 0, g[1], g[0]};
    }
    for (const auto& [i, left] : strains) {
      for (const auto& [j, right] : strains) {
        double& entry = a[{i, j}];
        for (int k = 0; k < 36; ++k) entry += left[k / 6] * d(k / 6, k % 6) * right[k % 6] / 8;
      }
    }
  }
  return a;
}

TEST(SolverProblems, PoissonIsTheSumOfItsFluxes) {
  for (const auto& [dim, n] : {std::pair{2, 1}, {2, 35}, {3, 2}, {3, 18}}) {
    const auto spec = fmt::format("poisson:dim={},n={}", dim, n);
    SCOPED_TRACE(spec);
    EXPECT_EQ(entries_of(load_matrix(spec)), finite_volumes(dim, n, 1, 1, 0));
    expect_near(entries_of(load_matrix(spec + ",jump=1000,anisotropy=0.3,convection=7")),
                finite_volumes(dim, n, 1000, 0.3, 7));
  }
}

TEST(SolverProblems, ElasticityIsTheSumOfItsElements) {
  for (const int n : {1, 2, 3}) {
    expect_near(entries_of(load_matrix(fmt::format("elasticity:n={}", n))), finite_elements(n, 0.3));
  }
  expect_near(entries_of(load_matrix("elasticity:n=2,nu=0.45")), finite_elements(2, 0.45));
}

TEST(SolverProblems, AreSymmetricToTheBitAndPositiveDefinite) {
  Specs specs{"poisson:dim=2,n=18,jump=1000,anisotropy=0.3", "elasticity:n=3", "mesh:cells=1,boundary=dirichlet"};
  // So few neighbours leave islands of cells.
  for (int seed = 1; seed <= 3; ++seed) {
    specs.push_back(fmt::format("mesh:cells=500,neighbours=4,boundary=dirichlet,numbering=scattered,seed={}", seed));
  }
  for (const auto& spec : specs) {
    const auto matrix = load_matrix(spec);
    EXPECT_EQ(describe(matrix).value_symmetry, 1) << spec;
    EXPECT_GT(least_pivot(matrix), 1e-3) << spec;
  }
}

TEST(SolverProblems, TheMeshIsHeldOnItsBoundaryAlone) {
  const auto a = load_matrix("mesh:cells=8000,boundary=dirichlet");
  EXPECT_EQ(a.columns, load_matrix("mesh:cells=8000").columns);
  const auto inner = [](int at) { return at > 0 && at < 19; };
  for (int row = 0; row < a.rows; ++row) {
    const double sum = std::accumulate(a.values.begin() + a.offsets[row], a.values.begin() + a.offsets[row + 1], 0.0);
    ASSERT_NEAR(sum, inner(row % 20) && inner(row / 20 % 20) && inner(row / 400) ? 0 : 1, 1e-13) << row;
  }
  EXPECT_HOLDS(load_error("mesh:boundary=dirichlet,shift=1"), "boundary=dirichlet has no shift");
}

TEST(SolverProblems, TheSetsAreUnshiftedAndOfTheirSize) {
  for (const auto& [set, least, most] : {std::tuple{"set:solves", 2e5, 1e6}, {"set:solves-large", 1e6, 1e7}}) {
    const auto members = expand_spec(set, SetValues::positive_definite);
    EXPECT_EQ(members, expand(set));
    EXPECT_EQ(members.size(), 6);
    for (const auto& member : members) {
      // A mesh is made whole, even for none of its rows.
      const auto rows = member.rfind("mesh:cells=", 0) == 0
                            ? std::stod(member.substr(11))
                            : plan_rows(member)({[](std::int64_t) { return RowRange{}; }}).cols;
      EXPECT_TRUE(rows >= least && rows <= most) << member;
      EXPECT_EQ(expand(member), Specs{member});
    }
  }
}

// A change here makes every stored result incomparable with new ones.
TEST(SolverProblems, FingerprintsArePinnedOnAnyThreadCount) {
  const std::map<std::string, std::string> pinned{
      {"poisson:n=20,jump=1000,anisotropy=0.1,convection=0.7", "9a786596cca3f98a"},
      {"elasticity:n=11", "4897dc38801f0785"},
      {"mesh:cells=5000,boundary=dirichlet", "2def0d6b4f4f12d0"}};
  for (const auto& [spec, expected] : pinned) {
    for (const int threads : {1, 3}) EXPECT_EQ(fingerprint(load_on_threads(spec, threads)), expected) << spec;
  }
}

}  // namespace
}  // namespace sparsemark::detail
