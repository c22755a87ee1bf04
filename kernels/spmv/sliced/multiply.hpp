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
    if (a.order.sorted()) return Values::gather(vector + a.order.window_start(slot), a.order.in_window + slot);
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
      return sum_steps(slice.steps, values, [=](int step) {
        const Diagonal diagonal = diagonals[step];
        return Values::load(x, slot + diagonal.distance, diagonal.present >> i);
      });
    }
    if (slice.coding == Coding::narrow)
      return sum_gathered(slice.steps, values, x + slice.anchor, a.narrow + first_index);
    return sum_gathered(slice.steps, values, x, a.wide + first_index);
  }

  template <class Index>
  KOKKOS_FORCEINLINE_FUNCTION static Values sum_gathered(int steps, const Scalar* values, const Scalar* x,
                                                         const Index* columns) {
    return sum_steps(steps, values, [=](int step) {
      prefetch_stream(columns + step * height);
      return Values::gather(x, columns + step * height);
    });
  }

  /// Σ values[step]·x_at(step). The last batch repeats its last load, which keeps branches from between the loads.
  template <class ReadX>
  KOKKOS_FORCEINLINE_FUNCTION static Values sum_steps(int steps, const Scalar* values, const ReadX& x_at) {
    constexpr int batch = Shape<Space>::steps_in_flight;
    Values sum = Values::broadcast(0);
    for (int first = 0; first < steps; first += batch) {
      Values entries[batch];
      Values x[batch];
      SPARSEMARK_UNROLL
      for (int k = 0; k < batch; ++k) {
        const int step = lesser(first + k, steps - 1);
        entries[k] = Values::stream(values + step * height);
        x[k] = x_at(step);
      }
      SPARSEMARK_UNROLL
      for (int k = 0; k < batch; ++k) {
        if (first + k < steps) sum += entries[k] * x[k];
      }
    }
    return sum;
  }
};

}  // namespace sparsemark::detail
