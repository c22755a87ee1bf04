#pragma once

#include <cmath>

#include "kernels/krylov/system.hpp"

namespace sparsemark::detail {

/// What the choice of a method rests on. It is the same on every rank.
struct Survey {
  bool full_diagonal = false;
  bool positive_diagonal = false;
  bool symmetric = false;  ///< up to rounding; known only with a positive diagonal
  bool elliptic = false;   ///< most rows nearly sum to zero, so a smooth error is slow to go; known only if it is large
  bool narrow = false;     ///< but many do not, so a boundary is likely near every row; likewise
};

/// Below so many rows, Jacobi's iterations take less time than multigrid's set-up.
template <class Space>
inline constexpr std::int64_t fewest_multigrid_rows = Shape<Space>::gpu ? 200000 : 20000;

/// Jacobi's iterations grow with the distance to the rows that do not sum to zero, and multigrid costs some 300 of
/// them. A cube with one such row in 16 is about 90 points wide, and takes 190. An uneven diagonal takes two or three
/// times as many.
inline bool is_narrow(double boundary_share, double diagonal_ratio) {
  return boundary_share > (diagonal_ratio <= 4 ? 1.0 / 16 : 1.0 / 8);
}

/// Takes two products, or three. u·Av − v·Au, for u and v without a pattern, is a third of ‖A − Aᵀ‖ on average.
template <class Space, class Matrix>
static Survey survey(const Space& space, LinearSystem<Matrix>& system) {
  using Scalar = typename Matrix::Scalar;
  Survey found;
  found.full_diagonal = !system.unfit_row(space, false);
  found.positive_diagonal = !system.unfit_row(space, true);
  if (!found.positive_diagonal) return found;

  const std::int64_t rows = system.rows();
  const std::int64_t first_row = system.first_row();
  const RowWeights<Scalar> weights = system.inverse_diagonal(space);
  const Scalar* const inverse = weights.values;
  const auto room = allocate<Space, Scalar>("survey", 3 * rows);
  Scalar* const u = room.data();
  Scalar* const v = u + rows;
  Scalar* const y = v + rows;
  for_each(
      space, "sparsemark::survey", rows, KOKKOS_LAMBDA(std::int64_t i) {
        const double scale = sqrt(static_cast<double>(inverse[i]));
        u[i] = static_cast<Scalar>(scale * hashed_value(2 * (first_row + i)));
        v[i] = static_cast<Scalar>(scale * hashed_value(2 * (first_row + i) + 1));
      });
  double asymmetry = 0;
  for (const bool first : {true, false}) {
    const Scalar* const x = first ? u : v;
    const Scalar* const other = first ? v : u;
    system.apply(space, {1, x, 0, y});
    asymmetry = sum_of(
                    space, "survey", rows, KOKKOS_LAMBDA(std::int64_t i) { return double{other[i]} * y[i]; }) -
                asymmetry;
  }
  found.symmetric =
      std::abs(system.ranks().total(asymmetry)) <= (sizeof(Scalar) == 8 ? 1e-7 : 1e-5) * std::sqrt(system.all_rows());
  if (system.all_rows() < fewest_multigrid_rows<Space>) return found;

  Kokkos::deep_copy(space, Vector<Space, Scalar>(u, rows), 1);
  system.apply(space, {1, u, 0, y});
  const double level = sum_of(
      space, "survey", rows, KOKKOS_LAMBDA(std::int64_t i) { return magnitude(y[i] * inverse[i]) < 1e-3 ? 1 : 0; });
  const double level_share = system.ranks().total(level) / system.all_rows();
  found.elliptic = level_share > 0.5;
  found.narrow = is_narrow(1 - level_share, weights.greatest / weights.least);
  return found;
}

}  // namespace sparsemark::detail
