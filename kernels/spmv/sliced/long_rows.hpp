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
class LongRows {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;
  static constexpr int lanes = Shape<Space>::max_lanes;

  void find(const Space& space, const Matrix& matrix) {
    const CsrArrays<Matrix> a(matrix);
    const auto rows_before = running_total(
        space, "long_rows", matrix.rows,
        KOKKOS_LAMBDA(std::int64_t row) { return a.length(row) > sliced_length(a, row) ? 1 : 0; });
    const auto pieces_before = running_total(
        space, "pieces", matrix.rows, KOKKOS_LAMBDA(std::int64_t row) {
          return divide_up(a.length(row) - sliced_length(a, row), Shape<Space>::piece_entries);
        });
    const auto rows = rows_ = allocate<Space, LongRow>("long_rows", read_element(space, rows_before, matrix.rows));
    const auto pieces = pieces_ = allocate<Space, Piece>("pieces", read_element(space, pieces_before, matrix.rows));
    sums_ = allocate<Space, Scalar>("piece_sums", pieces.size());
    for_each(
        space, "sparsemark::long_rows::cut", even_split(space, matrix.rows), KOKKOS_LAMBDA(std::int64_t row) {
          const std::int64_t first = pieces_before(row);
          const std::int64_t count = pieces_before(row + 1) - first;
          if (count == 0) return;
          rows(rows_before(row)) = {row, first, count};
          const std::int64_t size = divide_up(a.length(row), count);
          for (std::int64_t p = 0; p < count; ++p) {
            const std::int64_t begin = a.begin(row) + p * size;
            pieces(first + p) = {begin, lesser(begin + size, a.end(row))};
          }
        });
    space.fence();
  }

  std::int64_t count() const { return rows_.size(); }

  std::int64_t bookkeeping_bytes() const {
    return rows_.size() * sizeof(LongRow) + pieces_.size() * (sizeof(Piece) + 2 * sizeof(Scalar));
  }

  /// y += αAx over these rows.
  void add(const Space& space, const CsrArrays<Matrix>& a, const Product<Scalar>& product) const {
    const LongRow* const rows = rows_.data();
    const Piece* const pieces = pieces_.data();
    Scalar* const sums = sums_.data();
    for_each_with_lanes(
        space, "sparsemark::long_rows::pieces", pieces_.size(), lanes,
        KOKKOS_LAMBDA(const Team<Space>& team, std::int64_t p) {
          const Scalar sum = a.sum_across_lanes(team, lanes, pieces[p].begin, pieces[p].end, product.x);
          Kokkos::single(Kokkos::PerThread(team), [&] { sums[p] = sum; });
        });
    for_each_with_lanes(
        space, "sparsemark::long_rows::join", rows_.size(), lanes,
        KOKKOS_LAMBDA(const Team<Space>& team, std::int64_t r) {
          const LongRow row = rows[r];
          Scalar total = 0;
          Kokkos::parallel_reduce(
              Kokkos::ThreadVectorRange(team, static_cast<int>(row.pieces)),
              [&](int p, Scalar& sum) { sum += sums[row.first_piece + p]; }, total);
          Kokkos::single(Kokkos::PerThread(team), [&] { product.y[row.row] += product.alpha * total; });
        });
  }

 private:
  Array<Space, LongRow> rows_;
  Array<Space, Piece> pieces_;
  Array<Space, Scalar> sums_;
};

}  // namespace sparsemark::detail
