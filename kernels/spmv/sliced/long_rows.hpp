#pragma once

#include "kernels/spmv/sliced/layout.hpp"

namespace sparsemark::detail {

struct Piece {
  std::int64_t begin;
  std::int64_t end;
};

struct LongRow {
  std::int64_t row;
  std::int64_t first_piece;
  std::int64_t pieces;
};

/// The rows that are too long for a slice. They stay in the CSR arrays, cut into pieces that are summed side by side.
/// A second pass joins each row's pieces in a fixed order; atomics would make the result vary.
template <class Matrix>
struct LongRows {
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  Array<Space, LongRow> rows;
  Array<Space, Piece> pieces;
  Array<Space, Scalar> sums;

  std::int64_t bookkeeping_bytes() const {
    return rows.size() * sizeof(LongRow) + pieces.size() * (sizeof(Piece) + 2 * sizeof(Scalar));
  }
};

template <class Space, class Matrix>
static LongRows<Matrix> find_long_rows(const Space& space, const Matrix& matrix) {
  const CsrArrays<Matrix> a(matrix);
  const auto places = places_where(
      space, "long_rows", matrix.rows,
      KOKKOS_LAMBDA(std::int64_t row) { return a.length(row) > sliced_length(a, row); });
  const auto pieces_before = running_total(
      space, "pieces", places.size(),
      KOKKOS_LAMBDA(std::int64_t i) { return divide_up(a.length(places(i)), Shape<Space>::piece_entries); });
  const auto rows = allocate<Space, LongRow>("long_rows", places.size());
  const auto pieces = allocate<Space, Piece>("pieces", read_element(space, pieces_before, places.size()));

  for_each(
      space, "sparsemark::long_rows::cut", even_split(space, places.size()), KOKKOS_LAMBDA(std::int64_t i) {
        const std::int64_t row = places(i);
        const std::int64_t first = pieces_before(i);
        const std::int64_t count = pieces_before(i + 1) - first;
        rows(i) = {row, first, count};
        const std::int64_t size = divide_up(a.length(row), count);
        for (std::int64_t p = 0; p < count; ++p) {
          const std::int64_t begin = a.begin(row) + p * size;
          pieces(first + p) = {begin, lesser(begin + size, a.end(row))};
        }
      });
  space.fence();
  return {rows, pieces, allocate<Space, typename Matrix::Scalar>("piece_sums", pieces.size())};
}

/// y += αAx over these rows.
template <class Space, class Matrix, class Scalar>
static void add_long_rows(const Space& space, const LongRows<Matrix>& long_rows, const CsrArrays<Matrix>& a,
                          const Product<Scalar>& product) {
  constexpr int lanes = Shape<Space>::max_lanes;
  const LongRow* const rows = long_rows.rows.data();
  const Piece* const pieces = long_rows.pieces.data();
  Scalar* const sums = long_rows.sums.data();
  const std::int64_t least_bytes = long_rows.pieces.size() * Shape<Space>::longest_sliced_row * (sizeof(Scalar) + 4);
  for_each(
      space, "sparsemark::long_rows::pieces",
      in_chunks<Space>(even_split(space, long_rows.pieces.size() * lanes), least_bytes),
      KOKKOS_LAMBDA(std::int64_t item) {
        const Piece piece = pieces[item / lanes];
        const Scalar sum = a.sum_across_lanes(static_cast<int>(item % lanes), lanes, piece.begin, piece.end, product.x);
        if (item % lanes == 0) sums[item / lanes] = sum;
      });
  for_each(
      space, "sparsemark::long_rows::join", even_split(space, long_rows.rows.size() * lanes),
      KOKKOS_LAMBDA(std::int64_t item) {
        const LongRow row = rows[item / lanes];
        Scalar sum = 0;
        for (auto p = item % lanes; p < row.pieces; p += lanes) sum += sums[row.first_piece + p];
        sum = sum_over_lanes(sum, lanes);
        if (item % lanes == 0) product.y[row.row] += product.alpha * sum;
      });
}

}  // namespace sparsemark::detail
