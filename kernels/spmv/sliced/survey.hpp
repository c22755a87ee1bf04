#pragma once

#include <limits>

#include "kernels/spmv/product.hpp"
#include "kernels/spmv/sliced/layout.hpp"

namespace sparsemark::detail {

/// Finds each slice's number of steps and its coding. Where its steps begin is not yet known.
template <class Matrix>
struct SurveySlice {
  using Space = typename Matrix::Space;
  static constexpr int height = Shape<Space>::slice_height;

  CsrArrays<Matrix> a;
  RowOrder order;

  Slice* slices;
  bool unites;
  bool past_l2;  ///< then a CPU reads triples sooner than diagonals that add over a quarter

  KOKKOS_FUNCTION void operator()(const Team<Space>& team, std::int64_t s) const {
    using Max = Kokkos::Max<int>;
    using Min = Kokkos::Min<int>;
    const auto slot = [&](int i) { return slot_entries(a, order, s * height + i); };
    const auto all = [&](const auto& holds) {
      return all_over_lanes(team, height, [&](int i) { return holds(slot(i)); });
    };
    const int longest_at = join_over_lanes<Max>(team, height, [&](int i) { return slot(i).length * height + i; });
    const int shortest = join_over_lanes<Min>(team, height, [&](int i) { return slot(i).length; });
    const SlotEntries model = slot(longest_at % height);
    Slice slice{0,
                0,
                static_cast<std::int32_t>(model.row),
                static_cast<std::uint8_t>(model.length),
                static_cast<std::uint8_t>(shortest),
                Coding::diagonal,
                false};

    const auto follows = [&](const SlotEntries& own) {
      return own.length == model.length ? same_diagonals(a, own.row, model.row)
                                        : follow_diagonals(a, model, own, [](int) {});
    };
    const auto in_triples = [&](const SlotEntries& own) { return forms_triples(a, own.begin, own.length); };
    if (model.length == 0 || (!order.sorted() && all(follows))) {
      if (shortest < model.length) slice.full_steps = 0;
    } else if (const int united = count_united(s);
               united > 0 && !(past_l2 && 4 * united > 5 * model.length && all(in_triples))) {
      slice = {0, 0, -1, static_cast<std::uint8_t>(united), 0, Coding::diagonal, false};
    } else {
      const ColumnSpan span = span_over_lanes(team, height, [&](int i) { return span_of(slot(i)); });
      slice.coding = span.fits_16_bits() ? Coding::narrow : Coding::wide;
      slice.anchor = span.low;
      slice.triples = all(in_triples);
    }
    Kokkos::single(Kokkos::PerThread(team), [&] { slices[s] = slice; });
  }

  KOKKOS_FUNCTION int count_united([[maybe_unused]] std::int64_t s) const {
    if constexpr (Shape<Space>::unites_diagonals) {
      if (unites) return UnitedDiagonals(a, order.rows, s).count;
    }
    return 0;
  }

  KOKKOS_FUNCTION ColumnSpan span_of(const SlotEntries& own) const {
    ColumnSpan span;
    for (int k = 0; k < own.length; ++k) span.add(static_cast<int>(a.columns[own.begin + k]));
    return span;
  }
};

/// Marks the slices that can use the Diagonals of the one before.
template <class Space, class Matrix>
static void find_repeats(const Space& space, const CsrArrays<Matrix>& a, const Array<Space, Slice>& slices) {
  const auto repeats = places_where(
      space, "sliced::repeats", slices.size(), KOKKOS_LAMBDA(std::int64_t s) {
        const auto gapless = [](const Slice& slice) { return slice.on_diagonals() && slice.full_steps > 0; };
        return s > 0 && gapless(slices(s)) && gapless(slices(s - 1)) &&
               same_diagonals(a, slices(s).anchor, slices(s - 1).anchor);
      });
  for_each(
      space, "sparsemark::sliced::repeats", even_split(space, repeats.size()),
      KOKKOS_LAMBDA(std::int64_t k) { slices(repeats(k)).coding = Coding::repeated; });
  space.fence();
}

// Counts the steps of surveyed slices, and gives each slice its place.

/// Lays the steps of the slices with `coding` end to end, or those of every slice if `values` is set. Returns how many
/// steps that takes.
template <class Space>
static std::int64_t place_steps(const Space& space, const Array<Space, Slice>& slices, bool values,
                                Coding coding = {}) {
  const std::int64_t count = slices.size();
  const auto before = running_total(
      space, "sliced::steps", count, KOKKOS_LAMBDA(std::int64_t s) {
        return values ? int{slices(s).steps} : slices(s).coding == coding ? slices(s).index_steps() : 0;
      });
  for_each(
      space, "sparsemark::sliced::place", even_split(space, count), KOKKOS_LAMBDA(std::int64_t s) {
        if (values) {
          slices(s).value_step = static_cast<std::uint32_t>(before(s));
        } else if (slices(s).coding == coding) {
          slices(s).index_step = static_cast<std::uint32_t>(before(s));
        } else if (slices(s).coding == Coding::repeated && coding == Coding::diagonal) {
          slices(s).index_step = static_cast<std::uint32_t>(before(s) - slices(s).steps);
        }
      });
  const std::int64_t steps = read_element(space, before, count);
  if (steps > std::numeric_limits<std::uint32_t>::max()) {
    throw std::length_error("the sliced layout holds at most 2^32 steps");
  }
  return steps;
}

/// How many steps of values have each coding.
struct StepCounts {
  std::int64_t diagonal = 0;
  std::int64_t narrow = 0;
  std::int64_t wide = 0;
  std::int64_t triples = 0;  ///< among the last two
};

template <class Space>
static StepCounts count_steps(const Space& space, const Array<Space, Slice>& slices) {
  std::int64_t counts[4] = {};
  for (int kind = 0; kind < 4; ++kind) {
    Kokkos::parallel_reduce(
        "sparsemark::sliced::count", Range<Space>(space, 0, slices.size()),
        KOKKOS_LAMBDA(std::int64_t s, std::int64_t & sum) {
          const Slice slice = slices(s);
          const int coding = slice.on_diagonals() ? 0 : slice.coding == Coding::narrow ? 1 : 2;
          if (kind == 3 ? slice.triples : kind == coding) sum += slice.steps;
        },
        counts[kind]);
  }
  return {counts[0], counts[1], counts[2], counts[3]};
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
