#pragma once

#include <string>

#include "kernels/spmv/long_rows.hpp"

namespace sparsemark::detail {

/// An item is one lane of one row.
template <class Matrix>
struct MultiplyByLanes {
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;
  /// With any more it spills registers.
  static constexpr int resident_teams = Shape<Space>::gpu ? 6 : 0;

  CsrArrays<Matrix> a;
  std::int64_t rows;
  int lane_bits;
  Product<Scalar> product;

  /// Whole lane groups.
  KOKKOS_FUNCTION std::int64_t items() const { return round_up(rows << lane_bits, Shape<Space>::max_lanes); }

  /// Also adds to x·Ax, if `dot` is given.
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item, Scalar* dot = nullptr) const {
    const int lanes = Shape<Space>::max_lanes > 1 ? 1 << lane_bits : 1;
    const int lane = static_cast<int>(item & (lanes - 1));
    const std::int64_t row = item >> lane_bits;
    const bool real = row < rows;
    const Scalar sum = a.sum_across_lanes(lane, lanes, real ? a.begin(row) : 0, real ? a.end(row) : 0, product.x);
    if (lane != 0 || !real) return;
    if (dot != nullptr) *dot += sum * product.x[row];
    product.write(row, sum);
  }
};

/// The same in one launch with the long rows' pieces, which come first since they take longest.
template <class Matrix>
struct MultiplySkewed {
  static constexpr int resident_teams = Shape<typename Matrix::Space>::resident_teams;

  MultiplyPieces<Matrix> long_rows;
  std::int64_t piece_items;
  std::int64_t rows;
  int lane_bits;
  int longest_kept;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item) const {
    if (item < piece_items) return long_rows(item);
    const CsrArrays<Matrix>& a = long_rows.a;
    const int lane = static_cast<int>(item & ((1 << lane_bits) - 1));
    const std::int64_t row = (item - piece_items) >> lane_bits;
    const std::int64_t begin = row < rows ? a.begin(row) : 0;
    const std::int64_t end = row < rows ? a.end(row) : 0;
    const bool kept = row < rows && end - begin <= longest_kept;
    const auto sum = a.sum_across_lanes(lane, 1 << lane_bits, begin, kept ? end : begin, long_rows.product.x);
    if (lane == 0 && kept) long_rows.product.write(row, sum);
  }
};

/// Gives each CPU thread the same number of entries, counting a row as two.
template <class Space, class Matrix>
static Array<Space, std::int64_t> share_rows(const Space& space, const Matrix& matrix) {
  const CsrArrays<Matrix> a(matrix);
  return equal_shares(
      space, even_split(space, matrix.rows).teams, matrix.rows,
      KOKKOS_LAMBDA(std::int64_t row) { return a.begin(row) + 2 * row; });
}

/// Several entries a lane pay for the sum across lanes, but first the device's `threads` must be filled. While it has
/// some to spare, they also shorten the longest row, for which all would wait.
inline int lane_bits_for(std::int64_t rows, std::int64_t entries, std::int64_t longest, std::int64_t threads,
                         int most_lanes) {
  int bits = 0;
  for (; 1 << bits < most_lanes; ++bits) {
    const std::int64_t used = rows << bits;
    const bool spare = used < threads / 2;
    if (entries <= 6 * used && !(spare && (entries > used || longest >> bits > 16))) break;
  }
  return bits;
}

/// Several lanes a row: GPU threads, or a CPU's SIMD lanes. Told of a row that is far longer than the
/// others, a GPU cuts such rows into pieces.
template <class Matrix>
class CsrVector : public SpmvBase<CsrVector<Matrix>, Matrix> {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  CsrVector(const Space& space, const Matrix& a, std::int64_t longest_row = 0)
      : SpmvBase<CsrVector, Matrix>(a),
        lane_bits_(lane_bits_for(a.rows, a.entries(), longest_row, space.concurrency(), Shape<Space>::max_lanes)) {
    if constexpr (!Shape<Space>::balances_itself) shares_ = share_rows(space, a);
    if constexpr (Shape<Space>::gpu) {
      if (longest_row > longest_kept())
        long_rows_ = find_long_rows(space, a, longest_kept(), 16 * Shape<Space>::max_lanes);
    }
  }

  bool cuts_rows() const { return long_rows_.items() > 0; }

  std::string description() const {
    const int lanes = Shape<Space>::entries_per_lane << lane_bits_;
    return "csr-vector, " + std::to_string(lanes) + (lanes == 1 ? " lane a row" : " lanes a row") +
           (cuts_rows() ? ", long rows in pieces" : "");
  }

  void run(const Space& space, const Product<Scalar>& product) const {
    const MultiplyByLanes<Matrix> body{CsrArrays<Matrix>(this->matrix()), this->matrix().rows, lane_bits_, product};
    if constexpr (Shape<Space>::gpu) {
      if (cuts_rows()) {
        return for_each(space, "sparsemark::csr_vector", long_rows_.items() + body.items(),
                        MultiplySkewed<Matrix>{long_rows_.multiply(this->matrix(), product), long_rows_.items(),
                                               body.rows, lane_bits_, longest_kept()});
      }
    }
    const Split split = in_chunks<Space>(shared_split(space, body.items(), shares_), this->moved_bytes());
    for_each(space, "sparsemark::csr_vector", split, body);
  }

 private:
  int longest_kept() const { return std::max(32, 16 << lane_bits_); }

  int lane_bits_;
  LongRows<Matrix> long_rows_;
  Array<Space, std::int64_t> shares_;
};

}  // namespace sparsemark::detail
