#pragma once
// Copies a panel of a CSR matrix into the packed layout.

#include "kernels/spmv/carries.hpp"
#include "kernels/spmv/packed/layout.hpp"
#include "kernels/spmv/product.hpp"

namespace sparsemark::detail {

/// Finds the CSR entries behind a stretch of the layout.
template <class Matrix>
struct PackedSource {
  PanelRows<Matrix> panel;
  const std::int64_t* starts;  ///< of each row in the layout, and the end of the last

  /// The row that holds a place, or the number of rows if that is past the end.
  KOKKOS_FUNCTION std::int64_t row_at(std::int64_t place, std::int64_t lowest = 0,
                                      std::int64_t most_rows = std::int64_t{1} << 31) const {
    return first_where(lowest, lesser(lowest + most_rows, panel.rows),
                       [&](std::int64_t row) { return starts[row + 1] > place; });
  }

  /// Calls `visit(k, entry, ends_row)` for the places of a chunk that begins in `row`. Padding is entry -1.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void walk(std::int64_t chunk, std::int64_t row, const Visit& visit) const {
    SPARSEMARK_UNROLL
    for (int k = 0; k < chunk_entries; ++k) {
      const std::int64_t place = chunk * chunk_entries + k;
      const bool inside = row < panel.rows;
      const std::int64_t entry = inside ? panel.begin(row) + place - starts[row] : -1;
      const bool ends_row = inside && place + 1 == starts[row + 1];
      visit(k, inside && entry < panel.end(row) ? entry : -1, ends_row);
      row += ends_row ? 1 : 0;
    }
  }
};

template <class Space, class Matrix>
static Array<Space, std::int64_t> packed_starts(const Space& space, const PanelRows<Matrix>& panel) {
  return running_total(
      space, "packed::starts", panel.rows, KOKKOS_LAMBDA(std::int64_t row) {
        const std::int64_t length = panel.end(row) - panel.begin(row);
        return length > 0 ? length : 1;
      });
}

/// Fills in each tile and the ends of its chunks. A tile that needs 32-bit indices gets `wide` = 0.
template <class Matrix>
struct SurveyTile {
  using Space = typename Matrix::Space;
  static constexpr int lanes = Shape<Space>::max_lanes;

  PackedSource<Matrix> source;
  Tile* tiles;
  ChunkEnds* ends;

  KOKKOS_FUNCTION void operator()(const Team<Space>& team, std::int64_t t) const {
    const std::int64_t first_row = source.row_at(t * tile_entries<Space>);
    const auto rows_before = [&](int lane) {
      return source.row_at((t * lanes + lane) * chunk_entries, first_row, tile_entries<Space>) - first_row;
    };
    const int padded = join_over_lanes<Kokkos::Max<int>>(team, lanes, [&](int lane) {
      const std::int64_t before = rows_before(lane);
      auto bits = static_cast<unsigned>(before) << chunk_entries;
      bool padding = false;
      source.walk(t * lanes + lane, first_row + before, [&](int k, std::int64_t entry, bool ends_row) {
        bits |= (ends_row ? 1U : 0U) << k;
        padding = padding || entry < 0;
      });
      ends[t * lanes + lane] = static_cast<ChunkEnds>(bits);
      return padding;
    });
    const ColumnSpan span = span_over_lanes(team, lanes, [&](int lane) {
      ColumnSpan own;
      source.walk(t * lanes + lane, first_row + (ends[t * lanes + lane] >> chunk_entries),
                  [&](int, std::int64_t entry, bool) {
                    if (entry >= 0) own.add(static_cast<int>(source.panel.a.columns[entry]));
                  });
      return own;
    });
    const Tile tile{static_cast<std::int32_t>(first_row), span.low, span.fits_16_bits() ? -1 : 0,
                    static_cast<std::int16_t>(rows_before(lanes)), padded != 0};
    Kokkos::single(Kokkos::PerThread(team), [&] { tiles[t] = tile; });
  }
};

/// Numbers the wide tiles, and returns how many there are.
template <class Space>
static std::int64_t place_wide_tiles(const Space& space, const Array<Space, Tile>& tiles) {
  const auto wide = places_where(
      space, "packed::wide", tiles.size(), KOKKOS_LAMBDA(std::int64_t t) { return tiles(t).wide == 0; });
  for_each(
      space, "sparsemark::packed::place", even_split(space, wide.size()),
      KOKKOS_LAMBDA(std::int64_t w) { tiles(wide(w)).wide = static_cast<std::int32_t>(w); });
  space.fence();
  return wide.size();
}

/// Copies one chunk's values, and its indices too if asked. Needs the tiles and the ends.
template <class Matrix>
struct FillChunk {
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;
  static constexpr int lanes = Shape<Space>::max_lanes;

  PackedSource<Matrix> source;
  PackedArrays<Space, Scalar> layout;
  bool with_indices;

  KOKKOS_FUNCTION void operator()(std::int64_t chunk) const {
    const CsrArrays<Matrix>& a = source.panel.a;
    const Tile tile = layout.tiles[chunk / lanes];
    Bundle<Scalar> values[PackedArrays<Space, Scalar>::bundles_per_chunk];
    HalfIndices low{};
    HalfIndices high{};
    source.walk(chunk, tile.first_row + (layout.ends[chunk] >> chunk_entries), [&](int k, std::int64_t entry, bool) {
      values[k / Bundle<Scalar>::size].item[k % Bundle<Scalar>::size] = entry < 0 ? 0 : a.values[entry];
      const bool real = with_indices && entry >= 0;
      const auto index = real ? static_cast<std::uint32_t>(a.columns[entry] - tile.anchor) : no_index<std::uint32_t>;
      low.item[k / 2] |= (index & 0xFFFF) << (k % 2 * 16);
      high.item[k / 2] |= index >> 16 << (k % 2 * 16);
    });
    SPARSEMARK_UNROLL
    for (int b = 0; b < layout.bundles_per_chunk; ++b) *layout.bundle(chunk, b) = values[b];
    if (with_indices) layout.low[chunk] = low;
    if (with_indices && tile.wide >= 0) *layout.high_half(tile, static_cast<int>(chunk % lanes)) = high;
  }
};

struct TileFirstRow {
  const Tile* tiles;

  KOKKOS_FUNCTION std::int64_t operator()(std::int64_t t) const { return tiles[t].first_row; }
};

/// A range of a matrix's columns, in the packed layout.
template <class Matrix>
class PackedPanel {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;
  static constexpr int lanes = Shape<Space>::max_lanes;

  PackedPanel(const Space& space, const Matrix& a, std::int64_t first_column, std::int64_t end_column)
      : rows_{CsrArrays<Matrix>(a), a.rows, a.cols, first_column, end_column},
        starts_(packed_starts(space, rows_)),
        tiles_(allocate<Space, Tile>("tiles", divide_up(read_element(space, starts_, a.rows), tile_entries<Space>))),
        ends_(allocate<Space, ChunkEnds>("chunk_ends", chunks())),
        values_(allocate<Space, Bundle<Scalar>>("packed_values", chunks() * Arrays::bundles_per_chunk)),
        low_(allocate<Space, HalfIndices>("low_indices", chunks())) {
    for_each_with_lanes(space, "sparsemark::packed::survey", tiles_.size(), lanes,
                        SurveyTile<Matrix>{{rows_, starts_.data()}, tiles_.data(), ends_.data()});
    high_ = allocate<Space, HalfIndices>("high_indices", lanes * place_wide_tiles(space, tiles_));
    fill(space, true);
    carries_ = plan_carries<Scalar>(space, tiles_.size(), TileFirstRow{tiles_.data()});
  }

  void update_values(const Space& space, const Scalar* values) {
    rows_.a.values = values;
    fill(space, false);
  }

  /// `launch(label, split, body)` runs the chunks.
  template <bool Staged, class Launch>
  void run(const Space& space, const Product<Scalar>& product, const Launch& launch) const {
    launch("sparsemark::packed", even_split(space, chunks()),
           MultiplyChunk<Space, Scalar, Staged>{arrays(), carries_.sums.data(), rows_.rows, product});
    carries_.join(space, product);
  }

  std::int64_t chunks() const { return tiles_.size() * lanes; }
  std::int64_t wide_chunks() const { return high_.size(); }
  std::int64_t moved_bytes() const {
    return bytes_of(tiles_) + bytes_of(ends_) + bytes_of(values_) + bytes_of(low_) + bytes_of(high_) +
           carries_.moved_bytes();
  }

 private:
  using Arrays = PackedArrays<Space, Scalar>;

  Arrays arrays() const { return {tiles_.data(), ends_.data(), values_.data(), low_.data(), high_.data()}; }

  void fill(const Space& space, bool with_indices) const {
    for_each(space, "sparsemark::packed::fill", even_split(space, chunks()),
             FillChunk<Matrix>{{rows_, starts_.data()}, arrays(), with_indices});
  }

  PanelRows<Matrix> rows_;
  Array<Space, std::int64_t> starts_;
  Array<Space, Tile> tiles_;
  Array<Space, ChunkEnds> ends_;
  Array<Space, Bundle<Scalar>> values_;
  Array<Space, HalfIndices> low_;
  Array<Space, HalfIndices> high_;
  Carries<Space, Scalar> carries_;
};

}  // namespace sparsemark::detail
