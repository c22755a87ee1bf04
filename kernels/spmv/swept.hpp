#pragma once

#include <algorithm>
#include <string>

#include "kernels/spmv/swept/layout.hpp"

namespace sparsemark::detail {

/// Cuts the rows into blocks of equal work, counting an entry as 1 and a row as `row_work`.
struct RowBlocking {
  /// Their sums take 128 KiB, a quarter of a small L2.
  static constexpr int usual_rows = 16384;

  RowBlocking(std::int64_t rows, std::int64_t cols, std::int64_t entries, int threads)
      : row_work(entries / std::max<std::int64_t>(rows, 1) / 2 + 1),

        blocks(round_up(std::max<std::int64_t>(divide_up(rows, usual_rows), 4 * threads), threads)),
        strips(divide_up(cols, 1 << strip_bits)) {}

  /// Over half the mean row's entries, so that even a block of empty rows has at most 3 · usual_rows + 1 of them.
  std::int64_t row_work;
  std::int64_t blocks;
  std::int64_t strips;
};

template <class Space, class Matrix>
static Array<Space, std::int64_t> cut_blocks(const Space& space, const Matrix& matrix, const RowBlocking& blocking) {
  const CsrArrays<Matrix> a(matrix);
  const std::int64_t row_work = blocking.row_work;
  return equal_shares(
      space, static_cast<int>(blocking.blocks), matrix.rows,
      KOKKOS_LAMBDA(std::int64_t row) { return a.begin(row) + row_work * row; });
}

template <class Space, class Body>
struct AtBlocks {
  Split split;
  Body body;

  SPARSEMARK_KERNEL void operator()(const Team<Space>& team) const {
    const Body own = body;  // As in ForEach.
    split.take<Space>(team.league_rank(), [&](int share, int stint) {
      split.visit<Space>(
          share, 0, [&](std::int64_t block) { own(team.league_rank(), block); }, stint);
    });
  }
};

/// A copy of the matrix in the layout that swept/layout.hpp describes. Made for CPUs: one thread takes a whole block.
template <class Matrix>
class Swept : public SpmvBase<Swept<Matrix>, Matrix> {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  Swept(const Space& space, const Matrix& a)
      : SpmvBase<Swept, Matrix>(a),
        teams_(space.concurrency()),
        blocking_(a.rows, a.cols, a.entries(), teams_),
        first_rows_(cut_blocks(space, a, blocking_)),
        strip_starts_(allocate<Space, std::int64_t>("strip_starts", blocking_.blocks * (blocking_.strips + 1))),
        values_(allocate<Space, Scalar>("swept_values", a.entries())),
        indices_(allocate<Space, std::uint32_t>("swept_indices", a.entries())),
        sums_(allocate<Space, Scalar>("block_sums", std::int64_t{teams_} * most_block_rows)) {
    fill(space);
  }

  void update_values(const Space& space, typename Matrix::Input values) {
    SpmvBase<Swept, Matrix>::update_values(space, values);
    fill(space);
  }

  void run(const Space& space, const Product<Scalar>& product) const {
    for_blocks(space, "sparsemark::swept", in_stints<Space>(split(), moved_bytes()),
               MultiplyBlock<Scalar>{arrays(), sums_.data(), product});
  }

  std::int64_t moved_bytes() const {
    return bytes_of(first_rows_) + bytes_of(strip_starts_) + bytes_of(values_) + bytes_of(indices_) +
           this->vector_bytes();
  }

  std::string description() const { return "swept, " + std::to_string(blocking_.blocks) + " blocks"; }

 private:
  SweptArrays<Scalar> arrays() const {
    return {blocking_.strips, first_rows_.data(), strip_starts_.data(), values_.data(), indices_.data()};
  }

  Split split() const { return {blocking_.blocks, teams_, blocking_.blocks / teams_}; }

  template <class Body>
  void for_blocks(const Space& space, const std::string& label, const Split& blocks, const Body& body) const {
    const Claims claims(blocks);
    launch_teams(label, Teams<Space>(space, teams_, 1), AtBlocks<Space, Body>{claims.split(), body});
  }

  /// Buckets of 64 columns, or wider ones where there would be more of them than entries.
  void fill(const Space& space) const {
    FillBlock<Matrix> body{CsrArrays<Matrix>(this->matrix()), arrays(), 6, nullptr};
    const std::int64_t entries = this->matrix().entries();
    while (body.bucket_bits < strip_bits && body.buckets() * blocking_.blocks > entries) ++body.bucket_bits;
    const auto places = allocate<Space, std::int64_t>("bucket_places", teams_ * (body.buckets() + 1));
    body.team_places = places.data();
    for_blocks(space, "sparsemark::swept::fill", split(), body);
    space.fence();
  }

  int teams_;
  RowBlocking blocking_;
  Array<Space, std::int64_t> first_rows_;
  Array<Space, std::int64_t> strip_starts_;
  Array<Space, Scalar> values_;
  Array<Space, std::uint32_t> indices_;
  Array<Space, Scalar> sums_;
};

}  // namespace sparsemark::detail
