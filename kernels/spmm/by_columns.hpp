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
  /// With a third step, a GPU thread spills registers.
  static constexpr int in_flight = Shape<Space>::gpu ? 2 : 1;
  using Sums = Several<Values, together>;
  static constexpr int height = One::height;

  SlicedArrays<Scalar> a;
  Products<Scalar> p;
  bool y_past_cache;

  /// A GPU thread has too few registers to load a whole row at once. So its slice asks for all that must come from
  /// memory, and then waits only once: the values, and each vector on the last diagonal, which no earlier row has read.
  KOKKOS_FORCEINLINE_FUNCTION void ask_for_slice(const Slice& slice, std::int64_t slot) const {
    constexpr int per_line = 128 / sizeof(Scalar);
    constexpr int lines = (height + per_line - 1) / per_line;
    const int i = static_cast<int>(slot & (height - 1));
    if ((slot & (Shape<Space>::team_size - 1)) == 0) ask_for_later_slices<Space>(a, slot);
    SPARSEMARK_ROLLED
    for (int line = i; line < lines * slice.steps; line += height)
      prefetch_to_l2(a.values + std::int64_t{slice.value_step} * height + line * per_line);
    if (!slice.on_diagonals() || slice.steps == 0) return;
    const Diagonal newest = a.diagonals[slice.index_step + slice.steps - 1];
    SPARSEMARK_ROLLED
    for (int line = i; line < lines * p.vectors; line += height) {
      const int row = line % lines * per_line;
      if ((newest.present >> row & 1U) != 0)
        prefetch_to_l2(p.x + line / lines * p.x_stride + (slot - i + row + newest.distance));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item) const {
    const std::int64_t slot = item * One::width;
    const Slice slice = a.slices[static_cast<std::uint64_t>(slot) / height];
    if constexpr (Shape<Space>::gpu) ask_for_slice(slice, slot);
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
        if (first == 0) prefetch_far<sizeof(Values)>(values + step * height);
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
        const Scalar* at_slot[together];
        SPARSEMARK_UNROLL
        for (int v = 0; v < together; ++v) at_slot[v] = kept_in_register(x[v] + slot);
        return sum_steps<in_flight, 1>(
            slice.steps, entry, [&](int step) { return a.diagonals[slice.index_step + step]; },
            [&](Diagonal diagonal, int) {
              const auto along = [&](std::uint32_t mask) {
                return Sums::from([&](int v) { return Values::load(at_slot[v], diagonal.distance, mask); });
              };
              return Shape<Space>::skips_masks && diagonal.present == ~0U ? along(Values::all)
                                                                          : along(diagonal.present >> i);
            });
      };
      const Sums sums = slice.on_diagonals()             ? sum_diagonals()
                        : slice.coding == Coding::narrow ? sum_listed(a.narrow + first_index, slice.anchor)
                                                         : sum_listed(a.wide + first_index, 0);
      if (Shape<Space>::gpu && p.beta == 0 && !a.order.sorted() && first + together <= p.vectors) {
        // The usual case without its tests, since a GPU is bound here by its instructions as much as by memory.
        Scalar* const y = p.y + first * p.y_stride + slot;
        SPARSEMARK_UNROLL
        for (int v = 0; v < together; ++v) (sums.of[v] * p.alpha).store(y, v * p.y_stride, slot < a.order.rows ? 1 : 0);
        continue;
      }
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
      const std::int64_t bytes = this->moved_bytes() + (some.vectors - 1) * this->vector_bytes();
      for_each(space, "sparsemark::spmm::by_columns", in_chunks<Space>(this->split(space), bytes),
               MultiplySlotsByColumns<Space, Scalar>{this->arrays(), some, is_streaming<Space>(bytes)});
    }
    for (int v = 0; v < all.vectors; ++v)
      this->finish_rows(space, {all.alpha, all.x + v * all.x_stride, 1, all.y + v * all.y_stride});
  }
};

}  // namespace sparsemark::detail
