#pragma once
// Copies a CSR matrix into the sliced layout. These kernels share the product's split, for the sake of first touch.

#include "kernels/spmv/sliced/survey.hpp"

namespace sparsemark::detail {

/// Which slices have something to fill.
enum class Filling { indices, masks, values };

/// Runs `body(slice, i, entries)` for row i of each of those slices, on the thread that will multiply it.
template <class Matrix, class Body>
struct AtSlots {
  using Space = typename Matrix::Space;
  static constexpr int height = Shape<Space>::slice_height;
  static constexpr int per_thread = Shape<Space>::slice_rows_per_thread;

  CsrArrays<Matrix> a;
  RowOrder order;
  const Slice* slices;
  Filling filling;
  Body body;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const Slice slice = slices[item * per_thread / height];
    if (filling == Filling::indices && slice.coding == Coding::repeated) return;
    if (filling == Filling::masks && (slice.coding != Coding::diagonal || slice.full_steps > 0 || slice.anchor < 0))
      return;
    for (auto slot = item * per_thread; slot < (item + 1) * per_thread; ++slot) {
      body(slice, static_cast<int>(slot % height), slot_entries(a, order, slot));
    }
  }
};

template <class Space, class Matrix, class Body>
void for_slots(const Space& space, const std::string& label, const Split& split, const CsrArrays<Matrix>& a,
               const SlicedArrays<typename Matrix::Scalar>& layout, Filling filling, const Body& body) {
  for_each(space, label, split, AtSlots<Matrix, Body>{a, layout.order, layout.slices, filling, body});
}

template <class Matrix, class Layout>
KOKKOS_FUNCTION void fill_united([[maybe_unused]] const CsrArrays<Matrix>& a, [[maybe_unused]] const Layout& layout,
                                 [[maybe_unused]] const Slice& slice, [[maybe_unused]] std::int64_t row) {
  using Own = Shape<typename Matrix::Space>;
  if constexpr (Own::unites_diagonals) {
    const UnitedDiagonals united(a, layout.order.rows, row / Own::slice_height);
    for (int step = 0; step < united.count; ++step) layout.diagonals[slice.index_step + step] = united.diagonals[step];
  }
}

template <class Space, class Matrix>
static void fill_indices(const Space& space, const Split& split, const CsrArrays<Matrix>& a,
                         const SlicedArrays<typename Matrix::Scalar>& layout) {
  constexpr int height = Shape<Space>::slice_height;
  for_slots(
      space, "sparsemark::sliced::indices", split, a, layout, Filling::indices,
      KOKKOS_LAMBDA(const Slice& slice, int i, const SlotEntries& own) {
        if (slice.coding == Coding::diagonal) {
          if (slice.anchor < 0) return i == 0 ? fill_united(a, layout, slice, own.row) : void();
          for (int step = i; step < slice.steps; step += height) {
            const auto column = static_cast<std::int32_t>(a.columns[a.begin(slice.anchor) + step]);
            layout.diagonals[slice.index_step + step] = {column - slice.anchor, ~0U};
          }
          return;
        }
        const int run = slice.triples ? 3 : 1;
        for (int step = 0; step < slice.index_steps(); ++step) {
          const std::int64_t at = (std::int64_t{slice.index_step} + step) * height + i;
          const bool real = step * run < own.length;
          const std::int32_t column = real ? static_cast<std::int32_t>(a.columns[own.begin + step * run]) : 0;
          if (slice.coding == Coding::narrow) {
            layout.narrow[at] = real ? static_cast<std::uint16_t>(column - slice.anchor) : no_index<std::uint16_t>;
          } else {
            layout.wide[at] = real ? column : no_index<std::int32_t>;
          }
        }
      });
  for_slots(
      space, "sparsemark::sliced::masks", split, a, layout, Filling::masks,
      KOKKOS_LAMBDA(const Slice& slice, int i, const SlotEntries& own) {
        if (own.length == slice.steps) return;
        follow_diagonals(a, slot_entries(a, layout.order, slice.anchor), own, [&](int step) {
          Kokkos::atomic_fetch_and(&layout.diagonals[slice.index_step + step].present, ~(1U << i));
        });
      });
}

/// Gives a slot's values step by step, once the indices are filled. Padding multiplies a zero, so it takes the matrix's
/// first value if that is finite. All the slices of a pattern then have the same values, whatever their gaps.
template <class Scalar>
struct SlotValues {
  template <class Matrix>
  KOKKOS_FORCEINLINE_FUNCTION SlotValues(const CsrArrays<Matrix>& a, const SlicedArrays<Scalar>& layout,
                                         const Slice& slice, int i, const SlotEntries& own)
      : next(a.values + own.begin),
        end(next + own.length),
        full(own.length == slice.steps),
        gaps(slice.coding == Coding::diagonal ? layout.diagonals + slice.index_step : nullptr),
        bit(1U << i),
        padding(!full && a.values[0] * 0 == 0 ? a.values[0] : 0) {}

  KOKKOS_FORCEINLINE_FUNCTION Scalar operator()(int step) {
    if (full) return next[step];
    return next < end && (gaps == nullptr || (gaps[step].present & bit) != 0) ? *next++ : padding;
  }

  const Scalar* next;
  const Scalar* end;
  bool full;
  const Diagonal* gaps;
  std::uint32_t bit;
  Scalar padding;
};

template <class Space, class Matrix>
static void fill_values(const Space& space, const Split& split, const CsrArrays<Matrix>& a,
                        const SlicedArrays<typename Matrix::Scalar>& layout) {
  constexpr int height = Shape<Space>::slice_height;
  for_slots(
      space, "sparsemark::sliced::values", split, a, layout, Filling::values,
      KOKKOS_LAMBDA(const Slice& slice, int i, const SlotEntries& own) {
        SlotValues<typename Matrix::Scalar> value(a, layout, slice, i, own);
        auto* const to = layout.values + std::int64_t{slice.value_step} * height + i;
        for (int step = 0; step < slice.steps; ++step) to[step * height] = value(step);
      });
}

}  // namespace sparsemark::detail
