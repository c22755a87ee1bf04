#pragma once

#include "kernels/spmv/sliced/layout.hpp"

namespace sparsemark::detail {

/// The product over one thread's slots: one row on a GPU, a whole slice on a CPU.
template <class Space, class Scalar>
struct MultiplySlots {
  static constexpr int height = Shape<Space>::slice_height;
  static constexpr int width = Shape<Space>::slice_rows_per_thread;
  using Values = Pack<Space, Scalar, width>;

  SlicedArrays<Scalar> a;
  Product<Scalar> product;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item) const { write_rows(item * width); }

  /// Also adds to x·y, while y is still in registers.
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item, Values* dot) const {
    const Values y = write_rows(item * width);
    *dot += y * at_rows(product.x, item * width);
  }

  KOKKOS_FORCEINLINE_FUNCTION Values write_rows(std::int64_t slot) const {
    Values y = row_sums(slot) * product.alpha;
    if (product.beta != 0) y += at_rows(product.y, slot) * product.beta;
    if (a.order.sorted()) {
      y.scatter(product.y + a.order.window_start(slot), a.order.in_window + slot);
    } else {
      y.store(product.y, slot, Values::mask_before(slot, a.order.rows));
    }
    return y;
  }

  KOKKOS_FORCEINLINE_FUNCTION Values at_rows(const Scalar* vector, std::int64_t slot) const {
    if (a.order.sorted())
      return Values::gather(vector + a.order.window_start(slot), Values::fetch(a.order.in_window + slot));
    return Values::load(vector, slot, Values::mask_before(slot, a.order.rows));
  }

  KOKKOS_FORCEINLINE_FUNCTION Values row_sums(std::int64_t slot) const {
    const Slice slice = a.slices[static_cast<std::uint64_t>(slot) / height];
    const int i = static_cast<int>(slot & (height - 1));
    const Scalar* const x = product.x;
    const Scalar* const values = a.values + std::int64_t{slice.value_step} * height + i;
    const std::int64_t first_index = std::int64_t{slice.index_step} * height + i;

    if (slice.coding == Coding::diagonal) {
      const Diagonal* const diagonals = a.diagonals + slice.index_step;
      return sum_steps<Space>(
          slice.steps, [=](std::int64_t step) { return Values::stream(values + step * height); },
          [=](int step) { return diagonals[step]; },
          [=](Diagonal diagonal) { return Values::load(x + slot, diagonal.distance, diagonal.present >> i); });
    }
    if (slice.coding == Coding::narrow) {
      return sum_gathered<Space, Values>(slice.steps, height, values, a.narrow + first_index, x + slice.anchor);
    }
    return sum_gathered<Space, Values>(slice.steps, height, values, a.wide + first_index, x);
  }
};

}  // namespace sparsemark::detail
