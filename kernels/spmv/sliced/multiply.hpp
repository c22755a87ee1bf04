#pragma once

#include "kernels/spmv/sliced/layout.hpp"

namespace sparsemark::detail {

/// What a CPU does for a product that is far larger than its caches.
struct Streaming {
  bool y_past_cache;
  bool vectors_ahead;
};

/// For the descriptions that a GPU's later teams will wait on.
template <class Space, class Scalar>
KOKKOS_FORCEINLINE_FUNCTION void ask_for_later_slices(const SlicedArrays<Scalar>& a, std::int64_t slot) {
  constexpr int height = Shape<Space>::slice_height;
  const std::int64_t own = static_cast<std::uint64_t>(slot) / height;
  const std::int64_t last = static_cast<std::uint64_t>(a.order.rows - 1) / height;
  prefetch_to_l2(a.slices + lesser(own + Shape<Space>::slices_ahead, last));
}

/// The product over one thread's slots: one row on a GPU, a whole slice on a CPU. A `Deep` one has twice the steps in
/// flight in fewer threads, which suits triples. `Cached` values are read through the caches.
/// Keep it small: past 112 bytes, nvcc 13.0 orders the loads of CG's product worse, as ci/checks/load_order.py shows.
template <class Space, class Scalar, bool Deep, bool Cached = false>
struct MultiplySlots {
  static constexpr int height = Shape<Space>::slice_height;
  static constexpr int width = Shape<Space>::slice_rows_per_thread;
  static constexpr int resident_teams = Deep ? Shape<Space>::resident_teams : Shape<Space>::resident_light_teams;
  static constexpr int in_flight = Shape<Space>::steps_in_flight * (Deep ? 2 : 1);
  using Values = Pack<Space, Scalar, width>;

  SlicedArrays<Scalar> a;
  Product<Scalar> product;
  Streaming streaming;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item) const { write_rows(item * width); }

  /// Also adds to x·y, while y is still in registers.
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item, Values* dot) const {
    const std::int64_t slot = item * width;
    const Values y = write_rows(slot);
    *dot += y * at_rows(product.x, slot);
  }

  /// Listed columns and sorted rows hide from a CPU that x and y are crossed in order, as most matrices cross them.
  KOKKOS_FORCEINLINE_FUNCTION void ask_for_vectors(std::int64_t slot) const {
    constexpr std::int64_t x_ahead = 48 << 10;
    for (std::int64_t line = 0; line < width * std::int64_t{sizeof(Scalar)}; line += 64) {
      prefetch_ahead<2>(product.x, slot * sizeof(Scalar) + x_ahead + line);
      if (a.order.sorted()) prefetch_ahead<2>(product.y, (slot + a.order.window + 64) * sizeof(Scalar) + line);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Values write_rows(std::int64_t slot) const {
    if (!Shape<Space>::gpu && streaming.vectors_ahead) ask_for_vectors(slot);
    return write(slot, row_sums(slot));
  }

  KOKKOS_FORCEINLINE_FUNCTION Values write(std::int64_t slot, const Values& sums) const {
    Values y = sums * product.alpha;
    if (product.beta != 0) y += at_rows(product.addend, slot) * product.beta;
    if (a.order.sorted()) {
      y.scatter(product.y + a.order.window_start(slot), a.order.in_window + slot);
    } else if (streaming.y_past_cache) {
      y.store_past_cache(product.y, slot, Values::mask_before(slot, a.order.rows));
    } else {
      y.store(product.y, slot, Values::mask_before(slot, a.order.rows));
    }
    return y;
  }

  KOKKOS_FORCEINLINE_FUNCTION Values at_rows(const Scalar* vector, std::int64_t slot) const {
    if (!a.order.sorted()) return Values::load(vector, slot, Values::mask_before(slot, a.order.rows));
    return Values::template gather<true>(vector + a.order.window_start(slot),
                                         Values::template fetch<false>(a.order.in_window + slot));
  }

  KOKKOS_FORCEINLINE_FUNCTION Values row_sums(std::int64_t slot) const {
    const Slice slice = a.slices[static_cast<std::uint64_t>(slot) / height];
    if (Shape<Space>::slices_ahead > 0 && (slot & (Shape<Space>::team_size - 1)) == 0)
      ask_for_later_slices<Space>(a, slot);
    const int i = static_cast<int>(slot & (height - 1));
    const Scalar* const values = a.values + std::int64_t{slice.value_step} * height + i;
    if (slice.on_diagonals()) {
      return Shape<Space>::skips_masks && slice.full_steps > 0 ? sum_diagonals<false>(slice, slot, values)
                                                               : sum_diagonals<true>(slice, slot, values);
    }
    const std::int64_t first = std::int64_t{slice.index_step} * height + i;
    if (slice.coding == Coding::narrow) return sum_listed(slice, values, a.narrow + first, product.x + slice.anchor);
    return sum_listed(slice, values, a.wide + first, product.x);
  }

  template <bool Gaps>
  KOKKOS_FORCEINLINE_FUNCTION Values sum_diagonals(const Slice& slice, std::int64_t slot, const Scalar* values) const {
    const Diagonal* const diagonals = a.diagonals + slice.index_step;
    const Scalar* const x = product.x + slot;
    const int i = static_cast<int>(slot & (height - 1));
    return sum_steps<in_flight, 1>(
        slice.steps, [=](std::int64_t step) { return read_values<Values, true, Cached>(values + step * height); },
        [=](int step) { return diagonals[step]; },
        [=](Diagonal diagonal, int) {
          return Values::load(x, diagonal.distance, Gaps ? diagonal.present >> i : Values::all);
        });
  }

  template <class Index>
  KOKKOS_FORCEINLINE_FUNCTION static Values sum_listed(const Slice& slice, const Scalar* values, const Index* indices,
                                                       const Scalar* x) {
    return slice.triples ? sum_runs<3>(slice, values, indices, x) : sum_runs<1>(slice, values, indices, x);
  }

  template <int Run, class Index>
  KOKKOS_FORCEINLINE_FUNCTION static Values sum_runs(const Slice& slice, const Scalar* values, const Index* indices,
                                                     const Scalar* x) {
    const int full = Shape<Space>::skips_masks ? slice.full_steps / Run : 0;
    Values sum = sum_gathered<in_flight, Values, Listing<Run, false, true, Cached>>(full, height, values, indices, x);
    sum += sum_gathered<in_flight, Values, Listing<Run, true, true, Cached>>(
        slice.steps / Run - full, height, values + full * Run * height, indices + full * height, x);
    return sum;
  }
};

}  // namespace sparsemark::detail
