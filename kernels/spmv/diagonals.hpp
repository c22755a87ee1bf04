#pragma once
// What the layouts share that store a matrix by its diagonals, as DIA does.

#include <algorithm>
#include <utility>
#include <vector>

#include "kernels/spmv/product.hpp"

namespace sparsemark::detail {

inline constexpr int most_diagonals = 32;

/// A gap in a diagonal holds −0, and a stored zero +0.
template <class Scalar>
KOKKOS_FORCEINLINE_FUNCTION bool is_gap(Scalar value) {
  return value == 0 && 1 / value < 0;
}

template <class Scalar>
KOKKOS_FORCEINLINE_FUNCTION Scalar as_stored(Scalar value) {
  return value == 0 ? Scalar(0) : value;
}

/// The first of so many ascending distances that is not below this one. Columns as a rule ascend, so the caller has a
/// guess.
KOKKOS_INLINE_FUNCTION int diagonal_at(const std::int32_t* distances, int count, std::int64_t distance, int guess) {
  if (guess >= 0 && guess < count && distances[guess] == distance) return guess;
  return static_cast<int>(first_where(0, count, [&](std::int64_t d) { return distances[d] >= distance; }));
}

/// The distances (column − row) of a matrix's diagonals, ascending, with 0 among them. Those below `lowest` are left
/// out. Empty if there are more than `most_diagonals`.
template <class Space, class Matrix>
static std::vector<std::int32_t> find_diagonals(const Space& space, const Matrix& matrix, std::int32_t lowest) {
  constexpr int slots = 127;
  const CsrArrays<Matrix> a(matrix);
  const auto table = allocate<Space, std::int32_t>("diagonal_table", slots + 1);  // The last counts the others.
  Kokkos::deep_copy(space, table, 0);
  for_each(
      space, "sparsemark::diagonals", even_split(space, matrix.rows), KOKKOS_LAMBDA(std::int64_t row) {
        const volatile std::int32_t* const seen = table.data();
        for (auto j = a.begin(row); j < a.end(row); ++j) {
          const auto distance = static_cast<std::int32_t>(static_cast<std::int64_t>(a.columns[j]) - row);
          if (distance == 0 || distance < lowest) continue;
          for (int tries = 0; tries < slots; ++tries) {
            const int slot = (magnitude(distance % slots) + tries) % slots;
            const std::int32_t cached = table(slot);
            if (cached == distance) break;
            if (cached != 0) continue;
            // A 0 from the nearest cache may be stale, so it is read again before the atomic.
            if (seen[slots] >= most_diagonals) return;
            if (seen[slot] == distance) break;
            const std::int32_t held = Kokkos::atomic_compare_exchange(&table(slot), 0, distance);
            if (held == 0) Kokkos::atomic_add(&table(slots), 1);
            if (held == 0 || held == distance) break;
          }
        }
      });
  std::vector<std::int32_t> found = to_vector(space, table);
  if (std::exchange(found.back(), 0) >= most_diagonals) return {};
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

}  // namespace sparsemark::detail
