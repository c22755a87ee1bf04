#pragma once

#include "kernels/spmm/operands.hpp"
#include "kernels/spmv/csr_vector.hpp"
#include "kernels/spmv/long_rows.hpp"
#include "kernels/spmv/row_statistics.hpp"
#include "kernels/spmv/sliced/layout.hpp"

namespace sparsemark::detail {

/// Where a CPU asks for X ahead. Scattered columns hide from it that most square matrices cross X in order.
enum class XAhead : std::uint8_t { no, on_last_diagonal, past_own_row };

/// Runs of CSR entries times vectors whose elements of one row lie together. An entry then reads whole cache lines of
/// X, wherever its column is. An item is one lane of a run. A CPU thread takes all the vectors. A GPU thread takes
/// `Count` Packs of `Width` at a time, each in one load, for which the rows of X and Y must be aligned.
template <class Matrix, int Width, int Count = 1>
struct MultiplyByRows {
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;
  using Values = Pack<Space, Scalar, Width, 1>;
  using Sums = Several<Values, Count>;
  static constexpr int resident_teams = Shape<Space>::gpu ? 5 : 0;
  static constexpr int in_flight = Shape<Space>::lane_steps_in_flight / Count;

  CsrArrays<Matrix> a;
  Products<Scalar> p;
  int lane_bits;
  const Piece* pieces;  ///< the runs; if null, they are the rows, with the long ones left empty
  bool y_past_cache;
  XAhead x_ahead = XAhead::no;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T* aligned(T* at) {
    return Shape<Space>::gpu ? static_cast<T*>(__builtin_assume_aligned(at, sizeof(Values))) : at;
  }

  /// One run, for the vectors from `v` on. Not a lambda, which g++ leaves out of line: all its loads would be masked,
  /// and on Zen 5 that more than doubles the time.
  KOKKOS_FORCEINLINE_FUNCTION void multiply(std::int64_t run, std::int64_t begin, int length, int v, int apart,
                                            std::uint32_t mask) const {
    const Scalar* const first = p.x + v;
    const auto x_at = [&](std::int64_t column, int) {
      const Scalar* const x = first + column * p.x_stride;
      return Sums::from([&](int c) { return Values::load(aligned(x + c * apart), 0, mask); });
    };
    const Sums sums = sum_steps<in_flight, 1>(
        length, [&](int k) { return Sums::broadcast(a.values[begin + k]); },
        [&](int k) { return a.columns[begin + k]; }, x_at);
    SPARSEMARK_UNROLL
    for (int c = 0; c < Count; ++c) {
      Scalar* const y = aligned(p.y + run * p.y_stride + v + c * apart);
      Values result = sums.of[c] * p.alpha;
      if (p.beta != 0) result += Values::load(y, 0, mask) * p.beta;
      y_past_cache ? result.store_past_cache(y, 0, mask) : result.store(y, 0, mask);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item) const {
    const int lanes = Shape<Space>::max_lanes > 1 ? 1 << lane_bits : 1;
    const std::int64_t run = item >> lane_bits;
    const std::int64_t begin = pieces != nullptr ? pieces[run].begin : a.begin(run);
    const int length = pieces != nullptr ? pieces[run].length : sliced_length(a, run);
    for (int k = 0; !Shape<Space>::gpu && k < length; k += 8) {
      prefetch_long_stream(a.values + begin + k);
      prefetch_long_stream(a.columns + begin + k);
    }
    // Where rows follow diagonals, the last entry's row of X is the one that must come from memory.
    const auto newest = [&] { return p.x + a.columns[begin + length - 1] * p.x_stride; };
    if (!Shape<Space>::gpu && x_ahead != XAhead::no && length > 0) {
      for (int v = 0; v < p.vectors; v += 8) {
        x_ahead == XAhead::on_last_diagonal ? prefetch_long_stream(newest() + v)
                                            : prefetch_ahead<2>(p.x + run * p.x_stride + v, 192 << 10);
      }
    }
    const int apart = lanes * Width;
    for (int v = static_cast<int>(item & (lanes - 1)) * Width; v < p.vectors; v += Count * apart) {
      for (int c = 0; Shape<Space>::gpu && c < Count && length > in_flight; ++c)
        prefetch_to_l2(newest() + v + c * apart);
      const bool whole = Shape<Space>::gpu || v + Width <= p.vectors;
      whole ? multiply(run, begin, length, v, apart, Values::all)
            : multiply(run, begin, length, v, apart, Values::mask_before(v, p.vectors));
    }
  }
};

/// Adds each long row's pieces to Y, in a fixed order. An item is one vector of one row.
template <class Scalar>
struct JoinPieces {
  const LongRow* rows;
  const Scalar* sums;
  Products<Scalar> p;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const LongRow row = rows[item / p.vectors];
    Scalar sum = 0;
    for (std::int64_t k = 0; k < row.pieces; ++k) sum += sums[(row.first_piece + k) * p.vectors + item % p.vectors];
    p.y[row.row * p.y_stride + item % p.vectors] += sum;
  }
};

/// The product with vectors whose elements of one row lie together, on the CSR arrays themselves.
template <class Matrix>
class SpmmByRows : public SpmvBase<SpmmByRows<Matrix>, Matrix> {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  static constexpr int vectors_a_pass = 64;

  SpmmByRows(const Space& space, const Matrix& a)
      : SpmvBase<SpmmByRows, Matrix>(a),
        long_rows_(find_long_rows(space, a)),
        piece_sums_(allocate<Space, Scalar>("piece_sums", vectors_a_pass * long_rows_.pieces.size())) {
    if constexpr (!Shape<Space>::balances_itself) shares_ = share_rows(space, a);
    if constexpr (!Shape<Space>::gpu) {
      if (a.rows == a.cols) x_ahead_ = XAhead::past_own_row;
      if (row_statistics(space, a).on_diagonals > 0.6) x_ahead_ = XAhead::on_last_diagonal;
    }
  }

  std::string description() const { return "CSR, with the vectors across the lanes"; }

  void multiply(const Space& space, const Products<Scalar>& all) const {
    for (int first = 0; first < all.vectors; first += vectors_a_pass) {
      const Products<Scalar> some{all.alpha,
                                  all.x + first,
                                  all.x_stride,
                                  all.beta,
                                  all.y + first,
                                  all.y_stride,
                                  lesser(int{vectors_a_pass}, all.vectors - first)};
      if constexpr (Shape<Space>::gpu) {
        constexpr int width = Bundle<Scalar>::size;
        if (!is_in_bundles(some)) {
          pass<1>(space, some);
        } else {
          const bool doubles_up = some.vectors >= 8 * width && count_bits(some.vectors) == 1;
          doubles_up ? pass<width, 2>(space, some) : pass<width>(space, some);
        }
      } else {
        constexpr int width = Shape<Space>::entries_per_lane;
        some.vectors > width ? pass<2 * width>(space, some) : pass<width>(space, some);
      }
    }
  }

 private:
  /// Whether every row of X and Y is whole, aligned Bundles.
  static bool is_in_bundles(const Products<Scalar>& p) {
    const auto addresses = reinterpret_cast<std::uintptr_t>(p.x) | reinterpret_cast<std::uintptr_t>(p.y);
    return addresses % sizeof(Bundle<Scalar>) == 0 && (p.x_stride | p.y_stride | p.vectors) % Bundle<Scalar>::size == 0;
  }

  template <int Width, int Count = 1>
  void pass(const Space& space, const Products<Scalar>& p) const {
    using Body = MultiplyByRows<Matrix, Width, Count>;
    const CsrArrays<Matrix> a(this->matrix());
    int lane_bits = 0;
    while (1 << lane_bits < lesser(p.vectors / (Width * Count), int{Shape<Space>::max_lanes})) ++lane_bits;
    const std::int64_t bytes = this->moved_bytes() + (p.vectors - 1) * this->vector_bytes();
    const bool past_cache = is_streaming<Space>(bytes) && p.beta == 0;
    for_each(space, "sparsemark::spmm::by_rows",
             in_chunks<Space>(shared_split(space, this->matrix().rows << lane_bits, shares_), bytes),
             Body{a, p, lane_bits, nullptr, past_cache, is_streaming<Space>(bytes) ? x_ahead_ : XAhead::no});
    const Products<Scalar> of_pieces{p.alpha, p.x, p.x_stride, 0, piece_sums_.data(), p.vectors, p.vectors};
    for_each(space, "sparsemark::spmm::pieces",
             in_chunks<Space>(even_split(space, long_rows_.pieces.size() << lane_bits), bytes),
             Body{a, of_pieces, lane_bits, long_rows_.pieces.data(), false});
    for_each(space, "sparsemark::spmm::join", long_rows_.rows.size() * p.vectors,
             JoinPieces<Scalar>{long_rows_.rows.data(), piece_sums_.data(), p});
  }

  LongRows<Matrix> long_rows_;
  Array<Space, Scalar> piece_sums_;
  Array<Space, std::int64_t> shares_;
  XAhead x_ahead_ = XAhead::no;
};

}  // namespace sparsemark::detail
