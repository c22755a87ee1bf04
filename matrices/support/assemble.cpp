#include "matrices/support/assemble.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "matrices/support/parallel.hpp"

namespace sparsemark::detail {
namespace {

/// Splits the rows into at most 1024 bands whose height is a power of two.
struct Bands {
  explicit Bands(std::int64_t row_count) : rows(row_count) {
    while ((rows >> shift) >= 1024) ++shift;
  }
  std::int64_t count() const { return (rows >> shift) + 1; }
  std::int64_t of(std::int64_t row) const { return row >> shift; }
  std::int64_t first_row(std::int64_t band) const { return std::min(rows, band << shift); }

  std::int64_t rows;
  int shift = 0;
};

template <class Visit>
void for_each_in_band(const std::vector<EntryBatch>& batches, std::int64_t band, const Visit& visit) {
  for (const auto& batch : batches) {
    for (auto k = batch.band_starts[band]; k < batch.band_starts[band + 1]; ++k) visit(batch.entries[k]);
  }
}

using RowScratch = std::vector<std::pair<std::int32_t, double>>;

/// Moves the row at [begin, end) down to `out`, sorted and merged, and returns its new end.
/// Duplicates are summed in order of value, which makes the sum independent of the order of the input.
std::int64_t merge_row(HostMatrix& matrix, std::int64_t begin, std::int64_t end, std::int64_t out, RowScratch& row) {
  const auto* columns = matrix.columns.data();
  const bool ascends = std::adjacent_find(columns + begin, columns + end, std::greater_equal<>()) == columns + end;
  if (ascends && out == begin) return end;
  row.clear();
  for (auto k = begin; k < end; ++k) row.emplace_back(columns[k], matrix.values[k]);
  if (!ascends) std::sort(row.begin(), row.end());
  std::int32_t previous = -1;
  for (const auto& [column, value] : row) {
    if (std::exchange(previous, column) == column) {
      matrix.values[out - 1] += value;
    } else {
      matrix.columns[out] = column;
      matrix.values[out++] = value;
    }
  }
  return out;
}

/// Writes a band's rows from position `start` on, and returns how many entries are left after merging.
std::int64_t assemble_band(HostMatrix& matrix, const std::vector<EntryBatch>& batches, const Bands& bands,
                           std::int64_t band, std::int64_t start) {
  const auto first = bands.first_row(band);
  std::vector<std::int64_t> next(bands.first_row(band + 1) - first);
  for_each_in_band(batches, band, [&](const Entry& entry) { ++next[entry.row - first]; });
  auto position = start;
  for (auto& slot : next) position += std::exchange(slot, position);
  for_each_in_band(batches, band, [&](const Entry& entry) {
    const auto at = next[entry.row - first]++;
    matrix.columns[at] = entry.column;
    matrix.values[at] = entry.value;
  });

  RowScratch scratch;
  auto out = start;
  for (std::size_t i = 0; i < next.size(); ++i) {
    out = merge_row(matrix, i == 0 ? start : next[i - 1], next[i], out, scratch);
    matrix.offsets[first + i + 1] = out;
  }
  return out - start;
}

/// Merged duplicates leave a gap after a band. Closing the gaps in place is serial, but needs no second copy.
void close_gaps(HostMatrix& matrix, const Bands& bands, const std::vector<std::int64_t>& starts,
                const std::vector<std::int64_t>& lengths) {
  std::int64_t out = 0;
  for (std::int64_t band = 0; band < bands.count(); out += lengths[band++]) {
    const auto gap = starts[band] - out;
    if (gap == 0) continue;
    const auto move_down = [&](auto* from) { std::copy(from, from + lengths[band], from - gap); };
    move_down(matrix.columns.data() + starts[band]);
    move_down(matrix.values.data() + starts[band]);
    for (auto row = bands.first_row(band); row < bands.first_row(band + 1); ++row) matrix.offsets[row + 1] -= gap;
  }
  matrix.columns.resize(out);
  matrix.values.resize(out);
}

/// Batches and the blocks that they were parsed from are small enough to come from the heap, which glibc would keep.
void return_freed_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace

void add_mirror_entries(std::vector<Entry>& entries, Symmetry symmetry) {
  if (symmetry == Symmetry::general) return;
  const double sign = symmetry == Symmetry::skew ? -1 : 1;
  for (std::size_t k = 0, count = entries.size(); k < count; ++k) {
    const Entry entry = entries[k];
    if (entry.row != entry.column) entries.push_back({entry.column, entry.row, sign * entry.value});
  }
}

EntryBatch::EntryBatch(const std::vector<Entry>& unordered, std::int32_t rows) : entries(unordered.size()) {
  const Bands bands(rows);
  band_starts.resize(bands.count() + 1);
  for (const auto& entry : unordered) ++band_starts[bands.of(entry.row) + 1];
  std::partial_sum(band_starts.begin(), band_starts.end(), band_starts.begin());
  auto next = band_starts;
  for (const auto& entry : unordered) entries[next[bands.of(entry.row)]++] = entry;
}

HostMatrix assemble(std::int32_t rows, std::int32_t cols, std::vector<EntryBatch> batches) {
  const Bands bands(rows);
  std::vector<std::int64_t> starts(bands.count() + 1);
  for (const auto& batch : batches) {
    for (std::size_t band = 0; band < starts.size(); ++band) starts[band] += batch.band_starts[band];
  }

  return_freed_memory();  // The peak comes next.
  HostMatrix matrix;
  matrix.rows = rows;
  matrix.cols = cols;
  matrix.offsets.resize(std::int64_t{rows} + 1);
  matrix.columns.resize(starts.back());
  matrix.values.resize(starts.back());
  std::vector<std::int64_t> lengths(bands.count());
  for_each_task(bands.count(),
                [&](std::int64_t band) { lengths[band] = assemble_band(matrix, batches, bands, band, starts[band]); });
  batches.clear();
  return_freed_memory();
  close_gaps(matrix, bands, starts, lengths);
  return matrix;
}

}  // namespace sparsemark::detail
