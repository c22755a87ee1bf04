#pragma once

#include "kernels/spmm/operands.hpp"
#include "kernels/spmv/sliced.hpp"

namespace sparsemark::detail {

/// One thread's slots of the sliced layout, times vectors that each lie in one piece. A step's values and indices are
/// loaded once for a few vectors, and come from the nearest cache for the rest.
template <class Space, class Scalar>
struct MultiplySlotsByColumns {
  using One = MultiplySlots<Space, Scalar, false>;
  using Values = typename One::Values;
  static constexpr int together = 4;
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
      Values sums[together];
      const Scalar* x[together];
      SPARSEMARK_UNROLL
      for (int v = 0; v < together; ++v) {
        sums[v] = Values::broadcast(0);
        x[v] = p.x + lesser(first + v, p.vectors - 1) * p.x_stride;
      }
      const auto add = [&](int step, const auto& x_at) {
        if (first == 0) prefetch_main_stream<sizeof(Values)>(values + step * height);
        const Values entries = Values::load(values + step * height, 0, Values::all);
        SPARSEMARK_UNROLL
        for (int v = 0; v < together; ++v) sums[v] += entries * x_at(x[v]);
      };
      const auto add_listed = [&](const auto* indices, std::int32_t anchor) {
        for (int step = 0; step < slice.steps; ++step) {
          const int place = slice.triples ? step / 3 : step;
          const auto columns = Values::template fetch<false>(indices + place * height);
          const int shift = anchor + (slice.triples ? step - 3 * place : 0);
          add(step, [&](const Scalar* vector) { return Values::template gather<true>(vector + shift, columns); });
        }
      };
      if (slice.on_diagonals()) {
        for (int step = 0; step < slice.steps; ++step) {
          const Diagonal diagonal = a.diagonals[slice.index_step + step];
          const auto along = [&](std::uint32_t mask) {
            add(step, [&](const Scalar* vector) { return Values::load(vector + slot, diagonal.distance, mask); });
          };
          Shape<Space>::skips_masks&& diagonal.present == ~0U ? along(Values::all) : along(diagonal.present >> i);
        }
      } else if (slice.coding == Coding::narrow) {
        add_listed(a.narrow + first_index, slice.anchor);
      } else {
        add_listed(a.wide + first_index, 0);
      }
      SPARSEMARK_UNROLL
      for (int v = 0; v < together; ++v) {
        if (first + v >= p.vectors) continue;
        const One one{a, {p.alpha, x[v], p.beta, p.y + (first + v) * p.y_stride}, {y_past_cache && p.beta == 0, false}};
        one.write(slot, sums[v]);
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
  static constexpr int vectors_a_pass = 8;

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
