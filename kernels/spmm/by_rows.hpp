#pragma once

#include "kernels/spmm/operands.hpp"
#include "kernels/spmv/csr_vector.hpp"
#include "kernels/spmv/long_rows.hpp"
#include "kernels/spmv/sliced/layout.hpp"

namespace sparsemark::detail {

/// Runs of CSR entries times vectors whose elements of one row lie together. An entry then reads whole cache lines of
/// X, wherever its column is. An item is one lane of a run: GPU threads take a vector each, and a CPU thread takes all.
template <class Matrix, int Width>
struct MultiplyByRows {
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;
  using Values = Pack<Space, Scalar, Width>;

  CsrArrays<Matrix> a;
  Products<Scalar> p;
  int lane_bits;
  const Piece* pieces;  ///< the runs; if null, they are the rows, with the long ones left empty
  bool y_past_cache;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item) const {
    const int lanes = Shape<Space>::max_lanes > 1 ? 1 << lane_bits : 1;
    const std::int64_t run = item >> lane_bits;
    const std::int64_t begin = pieces != nullptr ? pieces[run].begin : a.begin(run);
    const int length = pieces != nullptr ? pieces[run].length : sliced_length(a, run);
    for (int k = 0; !Shape<Space>::gpu && k < length; k += 8) {
      prefetch_stream(a.values + begin + k);
      prefetch_stream(a.columns + begin + k);
    }
    for (int v = static_cast<int>(item & (lanes - 1)) * Width; v < p.vectors; v += lanes * Width) {
      const auto multiply = [&](std::uint32_t mask) {
        Scalar* const y = p.y + run * p.y_stride;
        Values sums = sum_steps<Shape<Space>::lane_steps_in_flight, 1>(
                          length, [&](int k) { return Values::broadcast(a.values[begin + k]); },
                          [&](int k) { return a.columns[begin + k]; },
                          [&](std::int64_t column, int) { return Values::load(p.x + column * p.x_stride, v, mask); }) *
                      p.alpha;
        if (p.beta != 0) sums += Values::load(y, v, mask) * p.beta;
        y_past_cache ? sums.store_past_cache(y, v, mask) : sums.store(y, v, mask);
      };
      Width == 1 || v + Width <= p.vectors ? multiply(Values::all) : multiply(Values::mask_before(v, p.vectors));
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
      constexpr int width = Shape<Space>::entries_per_lane;
      constexpr int wider = Shape<Space>::gpu ? width : 2 * width;
      some.vectors > width ? pass<wider>(space, some) : pass<width>(space, some);
    }
  }

 private:
  template <int Width>
  void pass(const Space& space, const Products<Scalar>& p) const {
    using Body = MultiplyByRows<Matrix, Width>;
    const CsrArrays<Matrix> a(this->matrix());
    int lane_bits = 0;
    while (1 << lane_bits < lesser(p.vectors, int{Shape<Space>::max_lanes})) ++lane_bits;
    const std::int64_t bytes = this->moved_bytes() + (p.vectors - 1) * this->vector_bytes();
    const bool past_cache = is_streaming<Space>(bytes) && p.beta == 0;
    for_each(space, "sparsemark::spmm::by_rows",
             in_chunks<Space>(shared_split(space, this->matrix().rows << lane_bits, shares_), bytes),
             Body{a, p, lane_bits, nullptr, past_cache});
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
};

}  // namespace sparsemark::detail
