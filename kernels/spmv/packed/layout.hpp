#pragma once
// The packed layout descends from CSR5 (Liu and Vinter, 2015): tiles of equal entries, a bit flag for each row's end
// and a segmented sum. It adds 16-bit columns, and joins tiles in a fixed order where CSR5 uses atomics.
//
// The entries, in CSR order, are cut into tiles of one size. A lane group takes a tile, and each of
// its threads a chunk of consecutive entries, so that all have equal work whatever the rows look like. One bit an entry
// marks the ends of the rows, and an empty row is given one entry of padding so that it has an end too.

#include "kernels/spmv/product.hpp"

namespace sparsemark::detail {

inline constexpr int chunk_entries = 8;

template <class Space>
inline constexpr int tile_entries = chunk_entries* Shape<Space>::max_lanes;

struct alignas(16) Tile {
  std::int32_t first_row;
  std::int32_t anchor;  ///< the column from which its indices count
  std::int32_t wide;    ///< its place among the tiles whose indices need 32 bits, or -1
  std::int16_t rows;    ///< that end in it
  bool padded;
};

/// Bit k: the chunk's entry k ends a row. Above those bits: how many rows end in the tile's earlier chunks.
using ChunkEnds = std::uint16_t;

/// Half of each of a chunk's indices. The low halves lie where the tile's number says, so their loads wait for nothing.
/// Two share a word, since a GPU has no 16-bit registers.
using HalfIndices = Bundle<std::uint32_t>;
static_assert(2 * HalfIndices::size == chunk_entries);

KOKKOS_FORCEINLINE_FUNCTION std::uint32_t half_at(const HalfIndices& halves, int k) {
  return halves.item[k / 2] >> (k % 2 * 16) & 0xFFFF;
}

template <class Space, class Scalar>
struct PackedArrays {
  static constexpr int lanes = Shape<Space>::max_lanes;
  static constexpr int bundles_per_chunk = chunk_entries / Bundle<Scalar>::size;

  Tile* tiles;
  ChunkEnds* ends;
  Bundle<Scalar>* values;
  HalfIndices* low;
  HalfIndices* high;

  /// A tile holds the first bundle of each of its chunks, then the second, so that each load is coalesced.
  KOKKOS_FORCEINLINE_FUNCTION Bundle<Scalar>* bundle(std::int64_t chunk, int b) const {
    return values + (chunk & -lanes) * bundles_per_chunk + b * lanes + (chunk & (lanes - 1));
  }
  KOKKOS_FORCEINLINE_FUNCTION HalfIndices* high_half(const Tile& tile, int lane) const {
    return high + std::int64_t{tile.wide} * lanes + lane;
  }
};

/// The part of each row that lies between two columns. Panels that share a bound share out a row's entries exactly even
/// if its columns are not in order, because a bisection for a larger bound never ends further left.
template <class Matrix>
struct PanelRows {
  CsrArrays<Matrix> a;
  std::int64_t rows;
  std::int64_t cols;
  std::int64_t first_column;
  std::int64_t end_column;

  KOKKOS_FUNCTION std::int64_t begin(std::int64_t row) const {
    return first_column == 0 ? a.begin(row) : first_from(row, first_column);
  }
  KOKKOS_FUNCTION std::int64_t end(std::int64_t row) const {
    return end_column >= cols ? a.end(row) : first_from(row, end_column);
  }
  KOKKOS_FUNCTION std::int64_t first_from(std::int64_t row, std::int64_t column) const {
    return first_where(a.begin(row), a.end(row),
                       [&](std::int64_t j) { return static_cast<std::int64_t>(a.columns[j]) >= column; });
  }
};

/// The product over one chunk. If `Staged`, a tile's sums pass through scratch so that y is written in whole lines;
/// that takes memory from L1, and is not worth it where few rows end in a tile.
template <class Space, class Scalar, bool Staged>
struct MultiplyChunk {
  static constexpr int lanes = Shape<Space>::max_lanes;
  using Values = Pack<Space, Scalar, Shape<Space>::entries_per_lane>;

  PackedArrays<Space, Scalar> a;
  Scalar* carries;
  std::int64_t rows;
  Product<Scalar> product;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t chunk) const {
    multiply(chunk, [](std::int64_t, Scalar) {});
  }

  /// Also adds to x·Ax, which is whole without waiting for the carries to be joined.
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t chunk, Values* dot) const {
    Scalar own = 0;
    multiply(chunk, [&](std::int64_t row, Scalar sum) { own += sum * product.x[row]; });
    *dot += Values::first_only(own);
  }

  template <class OnSum>
  KOKKOS_FORCEINLINE_FUNCTION void multiply(std::int64_t chunk, const OnSum& on_sum) const {
    const std::int64_t t = static_cast<std::uint64_t>(chunk) / lanes;
    const int lane = static_cast<int>(chunk & (lanes - 1));
    const Tile tile = a.tiles[t];
    const unsigned ends = read_past_l1(a.ends + chunk);
    Scalar sums[chunk_entries];
    Scalar rest = sum_chunk(chunk, tile, lane, ends, sums);

    // A segmented scan: the rests of the chunks that stop in one row add up, and go to the chunk that ends it.
    const int reach = lanes_since<Space>(ends % (1U << chunk_entries) != 0, lane);
    SPARSEMARK_UNROLL
    for (int distance = 1; distance < lanes; distance *= 2) {
      const Scalar below = from_lane_below<Space>(rest, distance);
      if (distance <= reach) rest += below;
    }
    const Scalar below = from_lane_below<Space>(rest, 1);
    if (lane == lanes - 1) {
      carries[t] = rest;
      if (tile.first_row + tile.rows < rows) on_sum(tile.first_row + tile.rows, rest);
    }

    const auto write = [&](int row, Scalar sum) {
      on_sum(tile.first_row + row, sum);
      product.write(tile.first_row + row, sum);
    };
    Scalar* stage = nullptr;
    if constexpr (Staged)
      stage = team_scratch<Space, Scalar, tile_entries<Space>>() + (t & (lane_groups<Space> - 1)) * tile_entries<Space>;
    Scalar before = lane == 0 ? 0 : below;
    int row = static_cast<int>(ends >> chunk_entries);
    SPARSEMARK_UNROLL
    for (int k = 0; k < chunk_entries; ++k) {
      if ((ends >> k & 1U) == 0) continue;
      if constexpr (Staged) {
        stage[row++] = sums[k];
      } else {
        write(row++, sums[k] + before);
        before = 0;
      }
    }
    if constexpr (Staged) {
      if (ends % (1U << chunk_entries) != 0) stage[ends >> chunk_entries] += before;
      lane_barrier();
      SPARSEMARK_ROLLED
      for (int i = lane; i < tile.rows; i += lanes) write(i, stage[i]);
      lane_barrier();
    }
  }

  /// `sums[k]` adds the terms from the start of entry k's row, or of the chunk, up to k. Returns those after the last
  /// row's end. Every load is started before any is used.
  KOKKOS_FORCEINLINE_FUNCTION Scalar sum_chunk(std::int64_t chunk, const Tile& tile, int lane, unsigned ends,
                                               Scalar* sums) const {
    const HalfIndices low = read_past_l1(a.low + chunk);
    Bundle<Scalar> values[PackedArrays<Space, Scalar>::bundles_per_chunk];
    SPARSEMARK_UNROLL
    for (int b = 0; b < a.bundles_per_chunk; ++b) values[b] = read_past_l1(a.bundle(chunk, b));

    const Scalar* const x = product.x + tile.anchor;
    // The kernel is near to being bound by its instructions. The branch also stops nvcc from waiting for the indices
    // before it asks for the values.
    if (tile.wide < 0 && !tile.padded) {
      SPARSEMARK_UNROLL
      for (int k = 0; k < chunk_entries; ++k) sums[k] = x[half_at(low, k)];
    } else {
      const HalfIndices high = tile.wide < 0 ? HalfIndices{} : read_past_l1(a.high_half(tile, lane));
      const std::uint32_t padding = tile.wide < 0 ? no_index<std::uint16_t> : no_index<std::uint32_t>;
      SPARSEMARK_UNROLL
      for (int k = 0; k < chunk_entries; ++k) {
        const std::uint32_t index = half_at(high, k) << 16 | half_at(low, k);
        sums[k] = index != padding ? x[index] : 0;
      }
    }
    Scalar sum = 0;
    SPARSEMARK_UNROLL
    for (int k = 0; k < chunk_entries; ++k) {
      sums[k] = sum + values[k / Bundle<Scalar>::size].item[k % Bundle<Scalar>::size] * sums[k];
      sum = (ends >> k & 1U) != 0 ? 0 : sums[k];
    }
    return sum;
  }
};

}  // namespace sparsemark::detail
