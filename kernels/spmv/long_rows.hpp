#pragma once

#include "kernels/spmv/product.hpp"

namespace sparsemark::detail {

struct Piece {
  std::int64_t begin;
  std::int32_t length;
  std::int32_t owner;  ///< among the long rows
};

struct LongRow {
  std::int64_t row;
  std::int64_t first_piece;
  std::int64_t pieces;
};

/// An item is one lane of one piece. The lane group that ends a row's last piece adds them all in a fixed order, so no
/// second launch is needed, and the bits do not depend on which group that is.
template <class Matrix>
struct MultiplyPieces {
  using Scalar = typename Matrix::Scalar;
  static constexpr int lanes = Shape<typename Matrix::Space>::max_lanes;

  CsrArrays<Matrix> a;
  const LongRow* rows;
  const Piece* pieces;
  Scalar* sums;
  int* ended;
  Product<Scalar> product;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item) const {
    const int lane = static_cast<int>(item % lanes);
    const Piece piece = pieces[item / lanes];
    const LongRow row = rows[piece.owner];
    Scalar sum = a.sum_across_lanes(lane, lanes, piece.begin, piece.begin + piece.length, product.x);
    if (row.pieces > 1) {
      int last = 0;
      if (lane == 0) {
        sums[item / lanes] = sum;
        Kokkos::memory_fence();
        last = Kokkos::atomic_fetch_add(ended + piece.owner, 1) == row.pieces - 1;
      }
      if (sum_over_lanes(last, lanes) == 0) return;
      Kokkos::memory_fence();
      const volatile Scalar* const published = sums + row.first_piece;
      sum = 0;
      for (std::int64_t p = lane; p < row.pieces; p += lanes) sum += published[p];
      sum = sum_over_lanes(sum, lanes);
      if (lane == 0) ended[piece.owner] = 0;
    }
    if (lane == 0) product.write(row.row, sum);
  }
};

/// For a CPU. It leaves y alone, so it can share a launch with a kernel that writes y.
template <class Matrix>
struct SumPieces {
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  CsrArrays<Matrix> a;
  const Piece* pieces;
  const Scalar* x;
  Scalar* sums;
  bool cached;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t p) const {
    constexpr int width = 2 * Shape<Space>::entries_per_lane;
    const std::int64_t begin = pieces[p].begin;
    const int steps = cached ? pieces[p].length / width : 0;
    const auto whole_steps = sum_gathered<1, Pack<Space, Scalar, width>, Listing<1, false, false, true>>(
        steps, width, a.values + begin, a.columns + begin, x);
    sums[p] =
        whole_steps.sum() + a.sum_across_lanes(0, 1, begin + std::int64_t{steps} * width, begin + pieces[p].length, x);
  }
};

/// Then adds each long row's pieces to y.
template <class Scalar>
struct AddPieces {
  const LongRow* rows;
  const Scalar* sums;
  Scalar alpha;
  Scalar* y;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    Scalar sum = 0;
    for (std::int64_t p = 0; p < rows[i].pieces; ++p) sum += sums[rows[i].first_piece + p];
    y[rows[i].row] += alpha * sum;
  }
};

/// The rows that would hold up the others. They stay in the CSR arrays, cut into pieces that are summed side by side.
template <class Matrix>
struct LongRows {
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  Array<Space, LongRow> rows;
  Array<Space, Piece> pieces;
  Array<Space, Scalar> sums;
  Array<Space, int> ended;            ///< pieces of each row; 0 between products
  Array<Space, std::int64_t> shares;  ///< of the pieces, with equal entries for each CPU thread

  std::int64_t items() const { return pieces.size() * Shape<Space>::max_lanes; }

  MultiplyPieces<Matrix> multiply(const Matrix& a, const Product<Scalar>& product) const {
    return {CsrArrays<Matrix>(a), rows.data(), pieces.data(), sums.data(), ended.data(), product};
  }

  std::int64_t bookkeeping_bytes() const { return bytes_of(rows) + bytes_of(pieces) + 2 * bytes_of(sums); }
};

/// Those of more than `longest_kept` entries.
template <class Space, class Matrix>
static LongRows<Matrix> find_long_rows(const Space& space, const Matrix& matrix,
                                       int longest_kept = Shape<Space>::longest_sliced_row,
                                       int piece_entries = Shape<Space>::piece_entries) {
  const CsrArrays<Matrix> a(matrix);
  const auto places = places_where(
      space, "long_rows", matrix.rows, KOKKOS_LAMBDA(std::int64_t row) { return a.length(row) > longest_kept; });
  const auto pieces_before = running_total(
      space, "pieces", places.size(),
      KOKKOS_LAMBDA(std::int64_t i) { return divide_up(a.length(places(i)), piece_entries); });
  const auto rows = allocate<Space, LongRow>("long_rows", places.size());
  const auto ended = allocate<Space, int>("pieces_ended", places.size());
  const auto pieces = allocate<Space, Piece>("pieces", read_element(space, pieces_before, places.size()));

  for_each(
      space, "sparsemark::long_rows::cut", even_split(space, places.size()), KOKKOS_LAMBDA(std::int64_t i) {
        const std::int64_t row = places(i);
        const std::int64_t first = pieces_before(i);
        const std::int64_t count = pieces_before(i + 1) - first;
        rows(i) = {row, first, count};
        ended(i) = 0;
        for (std::int64_t p = 0; p < count; ++p) {
          const std::int64_t from = a.length(row) * p / count;
          const std::int64_t to = a.length(row) * (p + 1) / count;
          pieces(first + p) = {a.begin(row) + from, static_cast<std::int32_t>(to - from), static_cast<std::int32_t>(i)};
        }
      });
  Array<Space, std::int64_t> shares;
  if (!Shape<Space>::balances_itself) {
    const auto before = running_total(
        space, "piece_entries", pieces.size(), KOKKOS_LAMBDA(std::int64_t p) { return pieces(p).length; });
    shares = equal_shares(
        space, even_split(space, pieces.size()).teams, pieces.size(),
        KOKKOS_LAMBDA(std::int64_t p) { return before(p); });
  }
  space.fence();
  return {rows, pieces, allocate<Space, typename Matrix::Scalar>("piece_sums", pieces.size()), ended, shares};
}

}  // namespace sparsemark::detail
