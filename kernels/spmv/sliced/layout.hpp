#pragma once
// The sliced layout descends from SELL-C-σ (Kreutzer et al., 2014), and adds codings of the columns: by diagonals as in
// DIA, in 16 bits, or by blocks of three.
//
// Rows sit in slots, and a fixed number of consecutive slots form a slice. A slice is stored step by
// step: the first entry of each of its rows, then the second, padded to its longest row. One step is thus one coalesced
// load on a GPU and whole SIMD registers on a CPU. Each slice codes its columns in the fewest bytes that hold them.

#include "kernels/spmv/product.hpp"

namespace sparsemark::detail {

enum class Coding : std::uint8_t {
  diagonal,  ///< the rows share their distances from the diagonal: one Diagonal a step, and x is read contiguously
  repeated,  ///< the same, without gaps, on the Diagonals of the slice before
  narrow,    ///< 16 bits an entry, counted from the slice's first column
  wide,      ///< 32 bits an entry
};

struct alignas(8) Diagonal {
  std::int32_t distance;  ///< column − row
  std::uint32_t present;  ///< bit i: the slice's row i has an entry here
};

struct alignas(16) Slice {
  std::uint32_t value_step;  ///< its first step among all values
  std::uint32_t index_step;  ///< its first step among the indices of its coding
  std::int32_t anchor;       ///< narrow: the first column. Diagonal: the row that has every diagonal, or −1.
  std::uint8_t steps;
  std::uint8_t full_steps;  ///< the first so many have no padding
  Coding coding;
  bool triples;  ///< narrow and wide: an index stands for three consecutive columns

  KOKKOS_FORCEINLINE_FUNCTION bool on_diagonals() const { return coding <= Coding::repeated; }
  KOKKOS_FORCEINLINE_FUNCTION int index_steps() const { return triples ? steps / 3 : steps; }
};

/// Which row sits in each slot. Either slot i holds row i, or rows are sorted by length within windows.
struct RowOrder {
  std::int64_t rows = 0;
  std::int64_t window = 1;                   ///< a power of two
  const std::uint16_t* in_window = nullptr;  ///< for each slot, its row's place in the window; null if unsorted

  KOKKOS_FORCEINLINE_FUNCTION bool sorted() const { return in_window != nullptr; }
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t window_start(std::int64_t slot) const { return slot & ~(window - 1); }
  /// For slot < rows.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t row(std::int64_t slot) const {
    return sorted() ? window_start(slot) + in_window[slot] : slot;
  }
};

/// The entries of a row that go into its slice: all, or none if the row is long.
template <class Matrix>
KOKKOS_FORCEINLINE_FUNCTION int sliced_length(const CsrArrays<Matrix>& a, std::int64_t row) {
  static_assert(Shape<typename Matrix::Space>::longest_sliced_row <= UINT8_MAX);
  const std::int64_t length = a.length(row);
  return length <= Shape<typename Matrix::Space>::longest_sliced_row ? static_cast<int>(length) : 0;
}

struct SlotEntries {
  std::int64_t row = 0;
  std::int64_t begin = 0;
  int length = 0;
};

/// The CSR entries that belong in a slot. The slots that fill up the last slice have none.
template <class Matrix>
KOKKOS_FORCEINLINE_FUNCTION SlotEntries slot_entries(const CsrArrays<Matrix>& a, const RowOrder& order,
                                                     std::int64_t slot) {
  if (slot >= order.rows) return {};
  const std::int64_t row = order.row(slot);
  return {row, a.begin(row), sliced_length(a, row)};
}

/// The layout's arrays, as kernels see them.
template <class Scalar>
struct SlicedArrays {
  RowOrder order;
  Slice* slices = nullptr;
  Scalar* values = nullptr;
  Diagonal* diagonals = nullptr;
  std::uint16_t* narrow = nullptr;
  std::int32_t* wide = nullptr;
};

// The patterns that let a slice store fewer indices.

/// Whether the entries come in runs of three consecutive columns, as with three unknowns to a node.
template <class Matrix>
KOKKOS_INLINE_FUNCTION bool forms_triples(const CsrArrays<Matrix>& a, std::int64_t begin, std::int64_t length) {
  if (length % 3 != 0) return false;
  for (auto j = begin; j < begin + length; j += 3) {
    if (a.columns[j + 1] - 1 != a.columns[j] || a.columns[j + 2] - 1 != a.columns[j + 1]) return false;
  }
  return true;
}

/// Whether two rows have their entries at the same distances from the diagonal.
template <class Matrix>
KOKKOS_INLINE_FUNCTION bool same_diagonals(const CsrArrays<Matrix>& a, std::int64_t row, std::int64_t other) {
  if (a.length(row) != a.length(other)) return false;
  const auto* const own = a.columns + a.begin(row);
  const auto* const others = a.columns + a.begin(other);
  const auto shift = static_cast<std::int32_t>(row - other);
  std::int32_t differences = 0;
  for (int k = 0, length = static_cast<int>(a.length(row)); k < length; ++k) {
    differences |= (static_cast<std::int32_t>(own[k]) - static_cast<std::int32_t>(others[k])) ^ shift;
  }
  return differences == 0;
}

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

/// The diagonals on which any row of a slice has an entry.
struct UnitedDiagonals {
  static constexpr int most = UINT8_MAX;

  int count = 0;  ///< 0 if they would be mostly padding, or a row's columns do not ascend
  Diagonal diagonals[most];

  /// Padding costs less while the matrix stays in a cache, where the time goes on gathers and not on bytes.
  template <class Matrix>
  KOKKOS_FUNCTION UnitedDiagonals(const CsrArrays<Matrix>& a, std::int64_t rows, std::int64_t slice) {
    constexpr int height = Shape<typename Matrix::Space>::slice_height;
    const auto slot = [&](int i) { return slot_entries(a, {rows}, slice * height + i); };
    int entries = 0;
    for (int i = 0; i < height; ++i) entries += slot(i).length;
    const int percent_filled = a.begin(rows) < 1 << 22 ? 55 : 80;
    const int limit = lesser(100 * entries / (percent_filled * height), int{most});
    for (int i = 0; i < height; ++i) {
      const SlotEntries own = slot(i);
      for (int k = 0, place = 0; k < own.length; ++k, ++place) {
        const auto distance = static_cast<std::int32_t>(static_cast<std::int64_t>(a.columns[own.begin + k]) - own.row);
        while (place < count && diagonals[place].distance < distance) ++place;
        if (place == count || diagonals[place].distance != distance) {
          if (count == limit || (place > 0 && diagonals[place - 1].distance >= distance)) {
            count = 0;
            return;
          }
          for (int later = count++; later > place; --later) diagonals[later] = diagonals[later - 1];
          diagonals[place] = {distance, 0};
        }
        diagonals[place].present |= 1U << i;
      }
    }
  }
};

}  // namespace sparsemark::detail
