// Linear elasticity on a cube of n³ trilinear hexahedra of side 1, clamped on the face z = 0.
//
// A shape function is a product of three hat functions, so the integral G_ij(a, b) = ∫ ∂_i N_a ∂_j N_b over the mesh
// is a product of three integrals along the axes. The entry for unknown i of node a and unknown j of node b is
// λ G_ij + μ G_ji + μ δ_ij Σ_k G_kk. Each G is a whole multiple of 1/216, which makes mirror entries equal to the bit.

#include <algorithm>
#include <array>

#include "matrices/generate/generators.hpp"
#include "matrices/support/limits.hpp"
#include "matrices/support/rows.hpp"

namespace sparsemark::detail {
namespace {

struct Elasticity {
  using Node = std::array<std::int64_t, 3>;

  std::int64_t n;
  double lambda;
  double mu;

  /// Six times the integral over [0, n] of the product of the hats at a and b, each differentiated if asked.
  int along_axis(std::int64_t a, std::int64_t b, bool slope_a, bool slope_b) const {
    int sum = 0;
    for (auto left = std::max<std::int64_t>(std::max(a, b) - 1, 0); left <= std::min({a, b, n - 1}); ++left) {
      const int signs = (slope_a && a == left ? -1 : 1) * (slope_b && b == left ? -1 : 1);
      sum += slope_a && slope_b ? 6 * signs : slope_a || slope_b ? 3 * signs : a == b ? 2 : 1;
    }
    return sum;
  }

  /// 216 G_ij(a, b)
  int gradients(const Node& a, const Node& b, int i, int j) const {
    int product = 1;
    for (int axis = 0; axis < 3; ++axis) product *= along_axis(a[axis], b[axis], axis == i, axis == j);
    return product;
  }

  double stiffness(const Node& a, const Node& b, int i, int j) const {
    int shear = gradients(a, b, j, i);
    for (int k = 0; k < 3 && i == j; ++k) shear += gradients(a, b, k, k);
    return (lambda * gradients(a, b, i, j) + mu * shear) / 216;
  }

  /// The clamped nodes have no number.
  Node node_of(std::int64_t row) const { return {row / 3 % (n + 1), row / 3 / (n + 1) % (n + 1), row / layer() + 1}; }
  std::int64_t layer() const { return 3 * (n + 1) * (n + 1); }

  /// Calls visit(b, first column of b) for the nodes that share an element with a, in ascending order.
  template <class Visit>
  void for_each_neighbour(const Node& a, const Visit& visit) const {
    for (auto z = std::max<std::int64_t>(a[2] - 1, 1); z <= std::min(a[2] + 1, n); ++z) {
      for (auto y = std::max<std::int64_t>(a[1] - 1, 0); y <= std::min(a[1] + 1, n); ++y) {
        for (auto x = std::max<std::int64_t>(a[0] - 1, 0); x <= std::min(a[0] + 1, n); ++x) {
          visit(Node{x, y, z}, (z - 1) * layer() + 3 * (y * (n + 1) + x));
        }
      }
    }
  }
};

}  // namespace

RowRecipe plan_elasticity(const Options& options) {
  // The longest side whose unknowns are within max_dimension.
  const auto n = options.whole("n", 40, 1, 893);
  const double nu = options.real("nu", 0.3, 0, 0.4999);
  const Elasticity problem{n, nu / ((1 + nu) * (1 - 2 * nu)), 1 / (2 * (1 + nu))};
  return [=](const RowChoice& choice) {
    const auto rows = n * problem.layer();
    const RowRange own = choice.checked(options.spec(), rows, rows, rows * 81, csr_entry_bytes);
    auto matrix = pattern_by_rows(own, rows, [&](std::int64_t row, auto emit) {
      problem.for_each_neighbour(problem.node_of(row), [&](const auto& /*b*/, std::int64_t first) {
        for (int j = 0; j < 3; ++j) emit(first + j);
      });
    });
    for_each_index(own.count(), [&](std::int64_t at) {
      const auto row = own.first + at;
      const auto a = problem.node_of(row);
      double* next = matrix.values.data() + matrix.offsets[at];
      problem.for_each_neighbour(a, [&](const auto& b, std::int64_t /*first*/) {
        for (int j = 0; j < 3; ++j) *next++ = problem.stiffness(a, b, static_cast<int>(row % 3), j);
      });
    });
    return matrix;
  };
}

}  // namespace sparsemark::detail
