#pragma once

#include <optional>
#include <utility>

#include "kernels/spmv/product.hpp"

namespace sparsemark::detail {

/// CSR arrays that are freed with their last copy.
template <class Space, class Scalar, class Offset = std::int32_t>
struct OwnedCsr {
  using Views = CsrMatrix<Space, Scalar, Offset>;

  std::int64_t rows = 0;
  std::int64_t cols = 0;
  Array<Space, Offset> offsets;
  Array<Space, std::int32_t> columns;
  Array<Space, Scalar> values;

  Views views() const { return {rows, cols, offsets, columns, values}; }
  CsrArrays<Views> arrays() const { return CsrArrays<Views>(views()); }
  std::int64_t bytes() const { return bytes_of(offsets) + bytes_of(columns) + bytes_of(values); }
};

/// One pass of a stable radix sort of entries by column. Each worker has a run of them, and its own count of each
/// digit.
template <class Space, class Scalar>
struct RadixPass {
  std::int64_t entries;
  std::int64_t workers;
  int shift;
  int bits;
  const std::int32_t* columns;
  const std::int32_t* rows;
  const Scalar* values;

  KOKKOS_FUNCTION std::int64_t begin(std::int64_t worker) const {
    return lesser(divide_up(entries, workers) * worker, entries);
  }
  KOKKOS_FUNCTION std::int64_t digit(std::int64_t j) const {
    return columns[j] >> shift & ((std::int64_t{1} << bits) - 1);
  }

  /// Neighbouring GPU threads keep their counts side by side, and CPU threads keep theirs apart.
  KOKKOS_FUNCTION std::int64_t counter(std::int64_t digit, std::int64_t worker) const {
    return Shape<Space>::gpu ? digit * workers + worker : (worker << bits) + digit;
  }
};

template <class Matrix, class Space = typename Matrix::Space, class Scalar = typename Matrix::Scalar,
          class Offset = typename Matrix::Offset>
static OwnedCsr<Space, Scalar, Offset> transposed_by_radix(const Space& space, const Matrix& matrix) {
  using Indices = Array<Space, std::int32_t>;
  const CsrArrays<Matrix> a(matrix);
  const std::int64_t entries = matrix.entries();
  const std::int64_t workers = std::clamp<std::int64_t>(entries / 1024, 1, space.concurrency());
  Indices rows = allocate<Space, std::int32_t>("transpose_rows", entries);
  Indices columns = allocate<Space, std::int32_t>("transpose_keys", entries);
  for_each(
      space, "sparsemark::transpose::list", matrix.rows, KOKKOS_LAMBDA(std::int64_t row) {
        for (auto j = a.begin(row); j < a.end(row); ++j) {
          rows(j) = static_cast<std::int32_t>(row);
          columns(j) = static_cast<std::int32_t>(a.columns[j]);
        }
      });

  // The digits are as wide as keeps the counts no more numerous than the entries. On a CPU one pass is the rule.
  int key_bits = 1;
  int most_bits = 8;
  while (std::int64_t{1} << key_bits < matrix.cols) ++key_bits;
  while (workers << (most_bits + 1) <= entries) ++most_bits;
  const auto bits = static_cast<int>(divide_up(key_bits, divide_up(key_bits, most_bits)));
  const auto places = allocate<Space, Offset>("transpose_places", workers << bits);
  Array<Space, Scalar> values;
  for (int shift = 0; shift < key_bits; shift += bits) {
    const RadixPass<Space, Scalar> pass{
        entries, workers, shift, bits, columns.data(), rows.data(), shift == 0 ? a.values : values.data()};
    const Indices next_rows = allocate<Space, std::int32_t>("transposed_columns", entries);
    const Indices next_columns = allocate<Space, std::int32_t>("transpose_keys", entries);
    const auto next_values = allocate<Space, Scalar>("transposed_values", entries);
    Kokkos::deep_copy(space, places, 0);
    for_each(
        space, "sparsemark::transpose::count", workers, KOKKOS_LAMBDA(std::int64_t w) {
          for (auto j = pass.begin(w), end = pass.begin(w + 1); j < end; ++j) ++places(pass.counter(pass.digit(j), w));
        });
    Kokkos::parallel_scan(
        "sparsemark::transpose::scan", Range<Space>(space, 0, places.size()),
        KOKKOS_LAMBDA(std::int64_t i, std::int64_t & total, bool is_final) {
          Offset& place = places(pass.counter(i / pass.workers, i % pass.workers));
          const std::int64_t count = place;
          if (is_final) place = static_cast<Offset>(total);
          total += count;
        });
    for_each(
        space, "sparsemark::transpose::move", workers, KOKKOS_LAMBDA(std::int64_t w) {
          for (auto j = pass.begin(w), end = pass.begin(w + 1); j < end; ++j) {
            const Offset to = places(pass.counter(pass.digit(j), w))++;
            next_rows(to) = pass.rows[j];
            next_columns(to) = pass.columns[j];
            next_values(to) = pass.values[j];
          }
        });
    space.fence();
    rows = next_rows;
    columns = next_columns;
    values = next_values;
  }
  const auto offsets = allocate<Space, Offset>("transposed_offsets", matrix.cols + 1);
  for_each(
      space, "sparsemark::transpose::offsets", matrix.cols + 1, KOKKOS_LAMBDA(std::int64_t column) {
        offsets(column) =
            static_cast<Offset>(first_where(0, entries, [&](std::int64_t j) { return columns(j) >= column; }));
      });
  space.fence();
  return {matrix.cols, matrix.rows, offsets, rows, values};
}

/// For a GPU, which a radix sort's scattered writes hold up. The entries go to their columns in any order, and each
/// then counts those that come before it. That grows with the square of a column's length, so a long one gives nothing.
template <class Matrix, class Space = typename Matrix::Space, class Scalar = typename Matrix::Scalar,
          class Offset = typename Matrix::Offset>
static std::optional<OwnedCsr<Space, Scalar, Offset>> transposed_by_counting(const Space& space, const Matrix& matrix) {
  constexpr int longest = 2048;
  const CsrArrays<Matrix> a(matrix);
  const std::int64_t rows = matrix.rows;
  const std::int64_t entries = matrix.entries();
  const auto lengths = allocate<Space, int>("transpose_lengths", matrix.cols);
  Kokkos::deep_copy(space, lengths, 0);
  for_each(
      space, "sparsemark::transpose::count", entries,
      KOKKOS_LAMBDA(std::int64_t j) { Kokkos::atomic_add(&lengths(a.columns[j]), 1); });
  const double long_columns = sum_of(
      space, "transpose::long", matrix.cols, KOKKOS_LAMBDA(std::int64_t column) { return lengths(column) > longest; });
  if (long_columns > 0) return std::nullopt;

  const auto offsets = running_total<Offset>(
      space, "transposed_offsets", matrix.cols, KOKKOS_LAMBDA(std::int64_t column) { return lengths(column); });
  const auto sources = allocate<Space, Offset>("transpose_sources", entries);
  const auto columns = allocate<Space, std::int32_t>("transposed_columns", entries);
  const auto values = allocate<Space, Scalar>("transposed_values", entries);
  for_each(
      space, "sparsemark::transpose::deal", entries, KOKKOS_LAMBDA(std::int64_t j) {
        const auto column = a.columns[j];
        sources(offsets(column) + Kokkos::atomic_fetch_add(&lengths(column), -1) - 1) = static_cast<Offset>(j);
      });
  for_each(
      space, "sparsemark::transpose::order", entries, KOKKOS_LAMBDA(std::int64_t k) {
        const Offset j = sources(k);
        const auto column = a.columns[j];
        Offset place = offsets(column);
        for (Offset other = place, end = offsets(column + 1); other < end; ++other) place += sources(other) < j ? 1 : 0;
        const std::int64_t row = first_where(0, rows, [&](std::int64_t r) { return a.offsets[r + 1] > j; });
        columns(place) = static_cast<std::int32_t>(row);
        values(place) = a.values[j];
      });
  space.fence();
  return OwnedCsr<Space, Scalar, Offset>{matrix.cols, rows, offsets, columns, values};
}

/// Aᵀ, with each row's columns in order, built on the device.
template <class Matrix, class Space = typename Matrix::Space>
static auto transposed(const Space& space, const Matrix& matrix) {
  if constexpr (Shape<Space>::gpu) {
    if (auto made = transposed_by_counting(space, matrix)) return *std::move(made);
  }
  return transposed_by_radix(space, matrix);
}

}  // namespace sparsemark::detail
