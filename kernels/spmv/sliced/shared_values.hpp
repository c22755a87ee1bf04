#pragma once
// Repeated values. A stencil with constant coefficients has few different slices, and so has a pattern. One copy of
// each stays in the nearest cache, so the product moves no values at all and looks up nothing.

#include "kernels/spmv/sliced/fill.hpp"

namespace sparsemark::detail {

/// Finds for each slice the first that has the same values to the bit, through a table of hashes. Slices whose hashes
/// collide keep their own, so the table need not be large, and the outcome does not depend on the order of the threads.
template <class Matrix>
struct SliceValues {
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;
  static constexpr int height = Shape<Space>::slice_height;
  static constexpr int table_bits = 16;

  CsrArrays<Matrix> a;
  SlicedArrays<Scalar> layout;

  KOKKOS_FORCEINLINE_FUNCTION SlotValues<Scalar> of(std::int64_t s, int i) const {
    return {a, layout, layout.slices[s], i, slot_entries(a, layout.order, s * height + i)};
  }

  KOKKOS_FORCEINLINE_FUNCTION static std::uint64_t bits(Scalar value) {
    std::conditional_t<sizeof(Scalar) == 8, std::uint64_t, std::uint32_t> word = 0;
    memcpy(&word, &value, sizeof word);
    return word;
  }

  KOKKOS_FUNCTION int place_in_table(const Team<Space>& team, std::int64_t s) const {
    const int steps = layout.slices[s].steps;
    std::uint64_t hash = 0;
    Kokkos::parallel_reduce(
        Kokkos::ThreadVectorRange(team, int{height}),
        [&](int i, std::uint64_t& sum) {
          SlotValues<Scalar> value = of(s, i);
          std::uint64_t own = i + 1;
          for (int step = 0; step < steps; ++step) own = (own << 7 | own >> 57) + bits(value(step));
          own = (own ^ own >> 32) * 0xd6e8feb86659fd93;
          sum += (own ^ own >> 32) * 0x9e3779b97f4a7c15;
        },
        hash);
    return static_cast<int>(hash >> (64 - table_bits));
  }

  KOKKOS_FUNCTION bool are_equal(const Team<Space>& team, std::int64_t s, std::int64_t other) const {
    const int steps = layout.slices[s].steps;
    return steps == layout.slices[other].steps && all_over_lanes(team, height, [&](int i) {
             SlotValues<Scalar> own = of(s, i);
             SlotValues<Scalar> others = of(other, i);
             std::uint64_t differences = 0;
             for (int step = 0; step < steps; ++step) differences |= bits(own(step)) ^ bits(others(step));
             return differences == 0;
           });
  }
};

template <class Space, class Matrix>
static Array<Space, std::int32_t> first_equal_slices(const Space& space, std::int64_t count,
                                                     const SliceValues<Matrix>& of) {
  constexpr int lanes = Shape<Space>::max_lanes;
  const auto table = allocate<Space, std::int32_t>("slice_table", 1 << of.table_bits);
  auto first = allocate<Space, std::int32_t>("first_equal", count);
  Kokkos::deep_copy(space, table, INT32_MAX);
  for_each_with_lanes(
      space, "sparsemark::sliced::hash", count, lanes, KOKKOS_LAMBDA(const Team<Space>& team, std::int64_t s) {
        const int place = of.place_in_table(team, s);
        Kokkos::single(Kokkos::PerThread(team), [&] {
          first(s) = place;
          if (table(place) > s) Kokkos::atomic_fetch_min(&table(place), static_cast<std::int32_t>(s));
        });
      });
  for_each_with_lanes(
      space, "sparsemark::sliced::compare", count, lanes, KOKKOS_LAMBDA(const Team<Space>& team, std::int64_t s) {
        const std::int32_t other = table(first(s));
        const bool equal = of.are_equal(team, s, other);
        Kokkos::single(Kokkos::PerThread(team), [&] { first(s) = equal ? other : static_cast<std::int32_t>(s); });
      });
  space.fence();
  return first;
}

/// One copy of each different slice's values, to which it points the slices; or nothing, unless that saves half of so
/// many values. Needs the indices filled.
template <class Space, class Matrix, class Scalar>
static Array<Space, Scalar> share_values(const Space& space, const CsrArrays<Matrix>& a,
                                         const SlicedArrays<Scalar>& layout, std::int64_t all_values) {
  constexpr int height = Shape<Space>::slice_height;
  const std::int64_t count = divide_up(layout.order.rows, height);
  Slice* const slices = layout.slices;
  const SliceValues<Matrix> values{a, layout};
  const auto first = first_equal_slices(space, count, values);
  const auto before = running_total(
      space, "sliced::kept_steps", count,
      KOKKOS_LAMBDA(std::int64_t s) { return first(s) == s ? int{slices[s].steps} : 0; });
  const std::int64_t kept_values = height * read_element(space, before, count);
  if (2 * kept_values >= all_values) return {};
  auto kept = allocate<Space, Scalar>("shared_values", kept_values);
  for_each(
      space, "sparsemark::sliced::share", count, KOKKOS_LAMBDA(std::int64_t s) {
        for (int i = 0; first(s) == s && i < height; ++i) {
          SlotValues<Scalar> value = values.of(s, i);
          for (int step = 0; step < slices[s].steps; ++step) kept((before(s) + step) * height + i) = value(step);
        }
        slices[s].value_step = static_cast<std::uint32_t>(before(first(s)));
      });
  space.fence();
  return kept;
}

}  // namespace sparsemark::detail
