#pragma once

#include <limits>

#include "kernels/spmv/sliced/layout.hpp"

namespace sparsemark::detail {

/// Walks a row along the diagonals of `model`, calling `absent(step)` where the row has no entry.
/// Returns whether all its entries lay on those diagonals, in their order.
template <class Matrix, class Absent>
KOKKOS_INLINE_FUNCTION bool follow_diagonals(const CsrArrays<Matrix>& a, const SlotEntries& model,
                                             const SlotEntries& own, const Absent& absent) {
  const auto distance = [&](const SlotEntries& of, int k) {
    return static_cast<std::int64_t>(a.columns[of.begin + k]) - of.row;
  };
  int matched = 0;
  for (int step = 0; step < model.length; ++step) {
    if (own.length - matched > model.length - step) return false;
    if (matched < own.length && distance(own, matched) == distance(model, step)) {
      ++matched;
    } else {
      absent(step);
    }
  }
  return matched == own.length;
}

/// Finds each slice's number of steps and its coding. Where its steps begin is not yet known.
template <class Matrix>
struct SurveySlice {
  using Space = typename Matrix::Space;
  static constexpr int height = Shape<Space>::slice_height;

  CsrArrays<Matrix> a;
  RowOrder order;
  Slice* slices;

  KOKKOS_FUNCTION void operator()(const Team<Space>& team, std::int64_t s) const {
    const std::int64_t first = s * height;
    const int longest_at = largest(team, first, [](const SlotEntries& own, int i) { return own.length * height + i; });
    const SlotEntries model = slot_entries(a, order, first + longest_at % height);
    Slice slice{0, 0, static_cast<std::int32_t>(model.row), static_cast<std::uint16_t>(model.length), Coding::diagonal};

    const auto strays = [&](const SlotEntries& own, int) {
      return follow_diagonals(a, model, own, [](int) {}) ? 0 : 1;
    };
    if (model.length > 0 && (order.sorted() || largest(team, first, strays) != 0)) {
      const int low = -largest(team, first, [&](const SlotEntries& own, int) { return farthest_column(own, -1); });
      const int high = largest(team, first, [&](const SlotEntries& own, int) { return farthest_column(own, 1); });
      slice.coding = high - low < no_index<std::uint16_t> ? Coding::narrow : Coding::wide;
      slice.anchor = low;
    }
    Kokkos::single(Kokkos::PerThread(team), [&] { slices[s] = slice; });
  }

  /// The largest sign·column in a row.
  KOKKOS_FUNCTION int farthest_column(const SlotEntries& own, int sign) const {
    int farthest = Kokkos::reduction_identity<int>::max();
    for (int k = 0; k < own.length; ++k) {
      const int column = sign * static_cast<int>(a.columns[own.begin + k]);
      if (column > farthest) farthest = column;
    }
    return farthest;
  }

  /// The largest `measure(entries, i)` over the slice's slots.
  template <class Measure>
  KOKKOS_FUNCTION int largest(const Team<Space>& team, std::int64_t first, const Measure& measure) const {
    int result = 0;
    Kokkos::parallel_reduce(
        Kokkos::ThreadVectorRange(team, int{height}),
        [&](int i, int& most) {
          const int value = measure(slot_entries(a, order, first + i), i);
          if (value > most) most = value;
        },
        Kokkos::Max<int>(result));
    return result;
  }
};

/// Lays the steps of the slices with `coding` end to end, or those of every slice if `values` is set. Returns how many
/// steps that takes.
template <class Space>
static std::int64_t place_steps(const Space& space, const Array<Space, Slice>& slices, bool values,
                                Coding coding = {}) {
  const std::int64_t count = slices.size();
  const auto before = running_total(
      space, "sliced::steps", count,
      KOKKOS_LAMBDA(std::int64_t s) { return values || slices(s).coding == coding ? int{slices(s).steps} : 0; });
  for_each(
      space, "sparsemark::sliced::place", even_split(space, count), KOKKOS_LAMBDA(std::int64_t s) {
        if (values) {
          slices(s).value_step = static_cast<std::uint32_t>(before(s));
        } else if (slices(s).coding == coding) {
          slices(s).index_step = static_cast<std::uint32_t>(before(s));
        }
      });
  const std::int64_t steps = read_element(space, before, count);
  if (steps > std::numeric_limits<std::uint32_t>::max()) {
    throw std::length_error("the sliced layout holds at most 2^32 steps");
  }
  return steps;
}

/// Gives each CPU thread the same number of steps, counting a slice's share of y as one.
template <class Space>
static Array<Space, std::int64_t> share_slices(const Space& space, const Array<Space, Slice>& slices,
                                               std::int64_t steps) {
  const std::int64_t count = slices.size();
  return equal_shares(
      space, even_split(space, count).teams, count,
      KOKKOS_LAMBDA(std::int64_t s) { return s + (s < count ? std::int64_t{slices(s).value_step} : steps); });
}

}  // namespace sparsemark::detail
