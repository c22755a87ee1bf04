#pragma once

#include "kernels/spmv/sliced/layout.hpp"

namespace sparsemark::detail {

/// What the choice of a layout rests on. The shares are of the entries, estimated from a fixed sample of them.
struct RowStatistics {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t entries = 0;
  std::int64_t longest = 0;
  std::int64_t long_row_entries = 0;  ///< in rows too long for a slice
  double on_diagonals = 0;            ///< in slices that would take the diagonal coding, with little padding
  double in_triples = 0;              ///< in short rows made of runs of three columns
  double scattered = 0;               ///< far in x from the last entries and the row above; 0 if x is small
  double repeated = 0;                ///< equal to the value in the same place one or three rows up
  double mirrored = 0;                ///< in short rows, and equal to their mirror entries
};

/// Judges single entries. One sum counts all the verdicts, each in its own bits.
template <class Matrix>
struct PatternSample {
  static constexpr int bits = 12;
  static constexpr int look_back = 512;
  static constexpr int look_above = 8;
  static constexpr int near_columns = 32;
  static constexpr int small_x = 1 << 17;

  CsrArrays<Matrix> a;
  RowStatistics shape;

  KOKKOS_FUNCTION std::int64_t size() const {
    return lesser<std::int64_t>(lesser<std::int64_t>(divide_up(shape.entries, 256), 32 + shape.entries / 4096), 1024);
  }

  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t& verdicts) const {
    // One entry from each equal stretch, at a place that no period of the matrix is likely to share.
    const std::int64_t stretch = shape.entries / size();
    const std::int64_t entry = i * stretch + (i + 1) * 2654435761 % stretch;
    const std::int64_t row = first_where(0, shape.rows, [&](std::int64_t r) { return a.end(r) > entry; });
    if (a.length(row) <= Shape<typename Matrix::Space>::longest_sliced_row) {
      if (is_on_diagonals(row)) verdicts += 1;
      if (forms_triples(a, a.begin(row), a.length(row))) verdicts += std::int64_t{1} << bits;
      if (is_mirrored(row, entry)) verdicts += std::int64_t{1} << 4 * bits;
    }
    if (repeats(row, entry, 1) || repeats(row, entry, 3)) verdicts += std::int64_t{1} << 3 * bits;
    if (shape.cols > small_x && is_scattered(row, entry)) verdicts += std::int64_t{1} << 2 * bits;
  }

  KOKKOS_FUNCTION bool repeats(std::int64_t row, std::int64_t entry, int up) const {
    const std::int64_t place = entry - a.begin(row);
    return row >= up && place < a.length(row - up) && a.values[a.begin(row - up) + place] == a.values[entry];
  }

  KOKKOS_FUNCTION bool is_mirrored(std::int64_t row, std::int64_t entry) const {
    const std::int64_t other = a.columns[entry];
    for (int k = 0; shape.rows == shape.cols && k < sliced_length(a, other); ++k) {
      if (static_cast<std::int64_t>(a.columns[a.begin(other) + k]) == row)
        return a.values[a.begin(other) + k] == a.values[entry];
    }
    return false;
  }

  KOKKOS_FUNCTION bool is_on_diagonals(std::int64_t row) const {
    constexpr int height = Shape<typename Matrix::Space>::slice_height;
    if constexpr (Shape<typename Matrix::Space>::unites_diagonals) {
      if (UnitedDiagonals(a, shape.rows, row / height).count > 0) return true;
    }
    const auto slot = [&](int i) { return slot_entries(a, {shape.rows}, row / height * height + i); };
    SlotEntries model;
    int entries = 0;
    for (int i = 0; i < height; ++i) {
      const SlotEntries own = slot(i);
      entries += own.length;
      if (own.length >= model.length) model = own;
    }
    if (5 * entries < 4 * height * model.length) return false;
    for (int i = 0; i < height; ++i) {
      if (!follow_diagonals(a, model, slot(i), [](int) {})) return false;
    }
    return true;
  }

  KOKKOS_FUNCTION bool is_scattered(std::int64_t row, std::int64_t entry) const {
    // The same place in the row above lies further back than `look_back` if the rows are long.
    const std::int64_t above = row > 0 ? entry - a.length(row - 1) : entry;
    return count_near(entry, entry - look_back, entry) +
               count_near(entry, above - look_above, lesser(above + look_above, entry)) ==
           0;
  }

  KOKKOS_FUNCTION int count_near(std::int64_t entry, std::int64_t from, std::int64_t to) const {
    int near = 0;
    for (auto j = greater<std::int64_t>(from, 0); j < to; ++j) {
      const auto gap = static_cast<std::int32_t>(a.columns[j] - a.columns[entry]);
      near += gap > -near_columns && gap < near_columns ? 1 : 0;
    }
    return near;
  }

  RowStatistics with(std::int64_t verdicts) const {
    const auto share = [&](int k) {
      return size() == 0 ? 0 : 1.0 * (verdicts >> k * bits & ((1 << bits) - 1)) / size();
    };
    RowStatistics statistics = shape;
    statistics.on_diagonals = share(0);
    statistics.in_triples = share(1);
    statistics.scattered = share(2);
    statistics.repeated = share(3);
    statistics.mirrored = share(4);
    return statistics;
  }
};

template <class Space, class Matrix>
static RowStatistics row_statistics(const Space& space, const Matrix& matrix) {
  RowStatistics statistics{matrix.rows, matrix.cols, matrix.entries()};
  if (matrix.entries() == 0) return statistics;
  const CsrArrays<Matrix> a(matrix);
  const Range<Space> rows(space, 0, matrix.rows);
  Kokkos::parallel_reduce(
      "sparsemark::longest_row", rows,
      KOKKOS_LAMBDA(std::int64_t row, std::int64_t & longest) { longest = greater(longest, a.length(row)); },
      Kokkos::Max<std::int64_t>(statistics.longest));
  if (statistics.longest > Shape<Space>::longest_sliced_row) {
    Kokkos::parallel_reduce(
        "sparsemark::long_row_entries", rows,
        KOKKOS_LAMBDA(std::int64_t row, std::int64_t & sum) {
          if (a.length(row) > Shape<Space>::longest_sliced_row) sum += a.length(row);
        },
        statistics.long_row_entries);
  }
  const PatternSample<Matrix> sample{a, statistics};
  std::int64_t verdicts = 0;
  Kokkos::parallel_reduce("sparsemark::sample_pattern", Range<Space>(space, 0, sample.size()), sample, verdicts);
  return sample.with(verdicts);
}

/// The same without a running Kokkos, for arrays in host memory whatever the matrix's type says.
template <class Matrix>
RowStatistics row_statistics_on_host(const Matrix& matrix) {
  RowStatistics statistics{matrix.rows, matrix.cols, matrix.entries()};
  const CsrArrays<Matrix> a(matrix);
  for (std::int64_t row = 0; row < matrix.rows; ++row) {
    statistics.longest = greater(statistics.longest, a.length(row));
    if (a.length(row) > Shape<typename Matrix::Space>::longest_sliced_row) statistics.long_row_entries += a.length(row);
  }
  const PatternSample<Matrix> sample{a, statistics};
  std::int64_t verdicts = 0;
  for (std::int64_t i = 0; i < sample.size(); ++i) sample(i, verdicts);
  return sample.with(verdicts);
}

}  // namespace sparsemark::detail
