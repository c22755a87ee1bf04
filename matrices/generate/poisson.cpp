// -div(c K grad u) + v·grad u on a square or cubic grid of unit spacing, with u = 0 just outside it.

#include <array>
#include <string>

#include "matrices/generate/generators.hpp"
#include "matrices/support/limits.hpp"
#include "matrices/support/rows.hpp"

namespace sparsemark::detail {
namespace {

struct Poisson {
  using Point = std::array<std::int64_t, 3>;
  static constexpr std::int64_t block_side = 16;

  int dim;
  std::int64_t n;
  double jump;
  double anisotropy;
  double convection;

  double coefficient(const Point& at) const {
    return (at[0] / block_side + at[1] / block_side + at[2] / block_side) % 2 == 0 ? 1 : jump;
  }

  /// The diffusion through the face to the next point along an axis: the harmonic mean of the two coefficients, or on
  /// the boundary the point's own.
  double face(Point at, int axis, int step) const {
    const double here = coefficient(at);
    at[axis] += step;
    const bool same = at[axis] < 0 || at[axis] == n || coefficient(at) == here;
    return (same ? here : 2 * jump / (1 + jump)) * (axis == 0 ? anisotropy : 1);
  }

  /// The flow runs up every axis, so the upwind neighbours are those before the diagonal.
  template <class Emit>
  void list_row(std::int64_t row, const Emit& emit) const {
    const Point at{row % n, row / n % n, row / n / n}, stride{1, n, n * n};
    std::array<double, 3> before{}, after{};
    double diagonal = 0;
    for (int axis = 0; axis < dim; ++axis) {
      before[axis] = face(at, axis, -1) + convection;
      after[axis] = face(at, axis, 1);
      diagonal += before[axis] + after[axis];
    }
    for (int axis = dim - 1; axis >= 0; --axis) {
      if (at[axis] > 0) emit(row - stride[axis], -before[axis]);
    }
    emit(row, diagonal);
    for (int axis = 0; axis < dim; ++axis) {
      if (at[axis] < n - 1) emit(row + stride[axis], -after[axis]);
    }
  }
};

}  // namespace

RowRecipe plan_poisson(const Options& options) {
  const int dim = std::stoi(options.choice("dim", {"3", "2"}));
  // The longest sides whose cube and square are within max_dimension.
  const auto n = dim == 3 ? options.whole("n", 100, 1, 1290) : options.whole("n", 1000, 1, 46340);
  const Poisson problem{dim, n, options.real("jump", 1, 1e-12, 1e12), options.real("anisotropy", 1, 1e-12, 1e12),
                        options.real("convection", 0, 0, 1e12)};
  return [=](const RowChoice& choice) {
    const auto rows = n * n * (dim == 3 ? n : 1);
    const RowRange own = choice.checked(options.spec(), rows, rows, rows * (2 * dim + 1), csr_entry_bytes);
    return matrix_by_rows(own.count(), rows, [&](std::int64_t i, auto emit) { problem.list_row(own.first + i, emit); });
  };
}

}  // namespace sparsemark::detail
