#pragma once

#include "kernels/spmm/operands.hpp"
#include "kernels/spmv/sliced.hpp"

namespace sparsemark::detail {

/// A Pack for each of a few vectors, with the arithmetic that `sum_steps` needs.
template <class Values, int Count>
struct Several {
  Values of[Count];

  template <class Make>
  KOKKOS_FORCEINLINE_FUNCTION static Several from(const Make& make) {
    Several made;
    SPARSEMARK_UNROLL
    for (int v = 0; v < Count; ++v) made.of[v] = make(v);
    return made;
  }
  KOKKOS_FORCEINLINE_FUNCTION static Several broadcast(int value) {
    return from([&](int) { return Values::broadcast(value); });
  }
  KOKKOS_FORCEINLINE_FUNCTION Several operator*(const Several& other) const {
    return from([&](int v) { return of[v] * other.of[v]; });
  }
  KOKKOS_FORCEINLINE_FUNCTION void operator+=(const Several& other) {
    SPARSEMARK_UNROLL
    for (int v = 0; v < Count; ++v) of[v] += other.of[v];
  }
};

/// One thread's slots of the sliced layout, times vectors that each lie in one piece. A step's values and indices are
/// loaded once for a few vectors, and come from the nearest cache for the rest.
template <class Space, class Scalar>
struct MultiplySlotsByColumns {
  using One = MultiplySlots<Space, Scalar, false>;
  using Values = typename One::Values;
  static constexpr int together = 4;
  using Sums = Several<Values, together>;
  static constexpr int height = One::height;

  SlicedArrays<Scalar> a;
  Products<Scalar> p;
  bool y_past_cache;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item) const {
    const std::int64_t slot = item * One::width;
    const Slice slice = a.slices[static_cast<std::uint64_t>(slot) / height];
    const int i = static_cast<int>(slot & (height - 1));
    const Scalar* const values = a.values + std::int64_t{slice.value_step} * height + i;
    const std::int64_t first_index = std::int64_t{slice.index_step} * height + i;
    SPARSEMARK_ROLLED
    for (int first = 0; first < p.vectors; first += together) {
      const Scalar* x[together];
      SPARSEMARK_UNROLL
      for (int v = 0; v < together; ++v) x[v] = p.x + lesser(first + v, p.vectors - 1) * p.x_stride;
      const auto entry = [&](int step) {
        if (first == 0) prefetch_main_stream<sizeof(Values)>(values + step * height);
        const Values entries = read_values<Values, true, true>(values + step * height);
        return Sums::from([&](int) { return entries; });
      };
      const auto sum_listed = [&](const auto* indices, std::int32_t anchor) {
        return sum_steps<1, 1>(
            slice.steps, entry, [](int step) { return step; },
            [&](int step, int) {
              const int place = slice.triples ? step / 3 : step;
              const auto columns = Values::template fetch<false>(indices + place * height);
              const int shift = anchor + (slice.triples ? step - 3 * place : 0);
              return Sums::from([&](int v) { return Values::template gather<true>(x[v] + shift, columns); });
            });
      };
      const auto sum_diagonals = [&] {
        return sum_steps<Shape<Space>::steps_in_flight, 1>(
            slice.steps, entry, [&](int step) { return a.diagonals[slice.index_step + step]; },
            [&](Diagonal diagonal, int) {
              const auto along = [&](std::uint32_t mask) {
                return Sums::from([&](int v) { return Values::load(x[v] + slot, diagonal.distance, mask); });
              };
              return Shape<Space>::skips_masks && diagonal.present == ~0U ? along(Values::all)
                                                                          : along(diagonal.present >> i);
            });
      };
      const Sums sums = slice.on_diagonals()             ? sum_diagonals()
                        : slice.coding == Coding::narrow ? sum_listed(a.narrow + first_index, slice.anchor)
                                                         : sum_listed(a.wide + first_index, 0);
      SPARSEMARK_UNROLL
      for (int v = 0; v < together; ++v) {
        if (first + v >= p.vectors) continue;
        const One one{a, {p.alpha, x[v], p.beta, p.y + (first + v) * p.y_stride}, {y_past_cache && p.beta == 0, false}};
        one.write(slot, sums.of[v]);
      }
    }
  }
};

/// The product with vectors that each lie in one piece, on the sliced layout.
template <class Matrix>
class SpmmByColumns : public Sliced<Matrix> {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;
  using Sliced<Matrix>::Sliced;

  /// More would crowd one another out of the caches, so the matrix is read again for each such group.
  static constexpr int vectors_a_pass = Shape<Space>::gpu ? 32 : 4;

  void multiply(const Space& space, const Products<Scalar>& all) const {
    for (int first = 0; first < all.vectors; first += vectors_a_pass) {
      const Products<Scalar> some{all.alpha,
                                  all.x + first * all.x_stride,
                                  all.x_stride,
                                  all.beta,
                                  all.y + first * all.y_stride,
                                  all.y_stride,
                                  lesser(int{vectors_a_pass}, all.vectors - first)};
      this->run_slices(space, "sparsemark::spmm::by_columns", some.vectors,
                       [&](const SlicedArrays<Scalar>& arrays, bool y_past_cache) {
                         return MultiplySlotsByColumns<Space, Scalar>{arrays, some, y_past_cache};
                       });
    }
    for (int v = 0; v < all.vectors; ++v)
      this->finish_rows(space, {all.alpha, all.x + v * all.x_stride, 1, all.y + v * all.y_stride});
  }
};

}  // namespace sparsemark::detail
