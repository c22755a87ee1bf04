#pragma once
// The swept layout descends from compressed sparse blocks (Buluç et al., 2009): both indices count within a block. Its
// blocks are oblong, and ordered by column where those are in Z order.
//
// It is for a matrix whose reads of x fall anywhere. Rows are cut into blocks whose sums fit a core's own
// cache, and a block's entries are stored by column. A thread then sweeps x in order, and the scattered accesses go to
// the sums. An entry's index is its row in the block and its column in a strip, 16 bits each.

#include <algorithm>
#include <string>

#include "kernels/spmv/product.hpp"

namespace sparsemark::detail {

inline constexpr int strip_bits = 16;
inline constexpr int most_block_rows = 1 << 16;

template <class Scalar>
struct SweptArrays {
  std::int64_t strips;
  const std::int64_t* first_rows;  ///< of each block, and the end of the last
  std::int64_t* strip_starts;      ///< for each block, strips + 1 places among the entries
  Scalar* values;
  std::uint32_t* indices;
};

/// The product over one block. `sums` has room for `most_block_rows` for each team.
/// `SkipsLines`: a block has fewer entries than x has cache lines, so the hardware cannot follow the sweep.
template <class Scalar, bool SkipsLines>
struct MultiplyBlock {
  SweptArrays<Scalar> a;
  Scalar* team_sums;
  Product<Scalar> product;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int team, std::int64_t block) const {
    constexpr int batch = 8;
    constexpr int ahead = 64;
    Scalar* const sums = team_sums + std::int64_t{team} * most_block_rows;
    const std::int64_t first_row = a.first_rows[block];
    const std::int64_t rows = a.first_rows[block + 1] - first_row;
    for (std::int64_t i = 0; i < rows; ++i) sums[i] = 0;

    const std::int64_t* const starts = a.strip_starts + block * (a.strips + 1);
    for (std::int64_t strip = 0; strip < a.strips; ++strip) {
      const Scalar* const x = product.x + (strip << strip_bits);
      const auto add = [&](std::int64_t j) {
        const std::uint32_t index = a.indices[j];
        sums[index >> strip_bits] += a.values[j] * x[static_cast<std::uint16_t>(index)];
      };
      std::int64_t j = starts[strip];
      const std::int64_t end = starts[strip + 1];
      for (; j + batch <= end; j += batch) {
        prefetch_long_stream(a.values + j);
        prefetch_long_stream(a.indices + j);
        if (SkipsLines && j + ahead + batch <= end) {
          for (int k = 0; k < batch; ++k)
            prefetch_ahead<1>(x + static_cast<std::uint16_t>(a.indices[j + ahead + k]), 0);
        }
        SPARSEMARK_UNROLL
        for (int k = 0; k < batch; ++k) add(j + k);
      }
      for (; j < end; ++j) add(j);
    }
    for (std::int64_t i = 0; i < rows; ++i) product.write(first_row + i, sums[i]);
  }
};

/// Copies one block by a counting sort on column >> `bucket_bits`. The order within a bucket hardly matters to a cache.
template <class Matrix>
struct FillBlock {
  CsrArrays<Matrix> a;
  SweptArrays<typename Matrix::Scalar> layout;
  int bucket_bits;
  std::int64_t* team_places;  ///< buckets() + 1 for each team

  KOKKOS_FUNCTION std::int64_t buckets() const { return layout.strips << (strip_bits - bucket_bits); }

  KOKKOS_FUNCTION void operator()(int team, std::int64_t block) const {
    std::int64_t* const places = team_places + team * (buckets() + 1);
    const std::int64_t first_row = layout.first_rows[block];
    const std::int64_t end_row = layout.first_rows[block + 1];
    places[0] = a.begin(first_row);
    for (std::int64_t b = 1; b <= buckets(); ++b) places[b] = 0;
    for (auto j = a.begin(first_row); j < a.begin(end_row); ++j) ++places[(a.columns[j] >> bucket_bits) + 1];
    for (std::int64_t b = 1; b <= buckets(); ++b) places[b] += places[b - 1];
    for (std::int64_t strip = 0; strip <= layout.strips; ++strip) {
      layout.strip_starts[block * (layout.strips + 1) + strip] = places[strip << (strip_bits - bucket_bits)];
    }
    for (auto row = first_row; row < end_row; ++row) {
      for (auto j = a.begin(row); j < a.end(row); ++j) {
        const std::int64_t place = places[a.columns[j] >> bucket_bits]++;
        layout.values[place] = a.values[j];
        layout.indices[place] =
            static_cast<std::uint32_t>(row - first_row) << strip_bits | static_cast<std::uint16_t>(a.columns[j]);
      }
    }
  }
};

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

  SPARSEMARK_KERNEL void operator()(int thread) const {
    const Body own = body;  // As in ForEach.
    split.take<Space>(thread, [&](int share, int chunk) {
      split.visit<Space>(
          share, 0, [&](std::int64_t block) { own(thread, block); }, chunk);
    });
  }
};

/// A copy of the matrix in the swept layout. Made for CPUs: one thread takes a whole block.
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
    const Split chunks = in_chunks<Space>(split(), moved_bytes());
    const std::int64_t lines_of_x = this->matrix().cols * sizeof(Scalar) / 64;
    if (this->matrix().entries() / blocking_.blocks < lines_of_x) {
      for_blocks(space, "sparsemark::swept", chunks, MultiplyBlock<Scalar, true>{arrays(), sums_.data(), product});
    } else {
      for_blocks(space, "sparsemark::swept", chunks, MultiplyBlock<Scalar, false>{arrays(), sums_.data(), product});
    }
  }

  bool reads_csr() const { return false; }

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
    const WorkQueue queue(blocks);
    launch_threads(space, label, blocks.teams, AtBlocks<Space, Body>{queue.split(), body});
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
