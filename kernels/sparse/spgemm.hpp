#pragma once
// Sparse matrices of floats that are made row by row on the device: products, and whatever else is a sum of terms.
// A row's terms are added in their own order, so the result is the same with any number of threads.

#include <optional>

#include "kernels/portability/atomics.hpp"
#include "kernels/sparse/row_accumulator.hpp"
#include "kernels/sparse/row_lanes.hpp"
#include "kernels/sparse/transpose.hpp"

namespace sparsemark::detail {

/// Where a row lies in a pool of entries.
struct RowSpan {
  std::uint32_t begin;
  std::uint32_t end;
};

/// Rows that lie anywhere in a pool, as they were made.
template <class Space>
struct PooledRows {
  Array<Space, RowSpan> spans;
  Array<Space, SparseEntry> pool;
};

/// Each worker makes its rows, one in `step` of them, and takes room for them from the pool.
template <class Space, class Terms>
struct BuildRows {
  static constexpr int page = Shape<Space>::gpu ? 0 : 4096;  ///< entries that a CPU thread takes at a time
  /// Is added to what has been taken if a row does not fit its table. That stops the other workers too.
  static constexpr std::uint64_t overflow = std::uint64_t{1} << 40;

  RowTables<Space> tables;
  std::int64_t workers;
  std::int64_t rows;
  std::int64_t step;
  RowSpan* spans;  ///< null if the entries are only counted
  SparseEntry* pool;
  std::uint64_t capacity;
  std::uint64_t* taken;
  Terms terms;

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    RowAccumulator<Space> sum(tables, thread);
    const Terms own_terms = terms;  // As in ForEach.
    const std::int64_t worker = thread >> tables.lane_bits();
    const std::int64_t items = divide_up(rows, step);
    const std::int64_t each = divide_up(items, workers);
    std::uint64_t next = 0;
    std::uint64_t end = 0;
    for (std::int64_t k = 0; k < each; ++k) {
      const std::int64_t item = Shape<Space>::gpu ? k * workers + worker : worker * each + k;
      const std::int64_t row = step == 1 ? item : lesser(item * step + item * 2654435761 % step, rows - 1);
      if (item < items) own_terms(row, sum);
      const std::uint64_t needed = sum.overflowed ? overflow : sum.count;
      if (Shape<Space>::gpu || next + needed > end) {
        const std::uint64_t room = spans == nullptr ? needed : greater<std::uint64_t>(page, needed);
        if (!take(thread, sum.lanes.own == 0 ? room : 0, room, next)) return;
        end = next + room;
      }
      sum.move_to(end <= capacity ? pool + next : nullptr);
      if (spans != nullptr && item < items && sum.lanes.own == 0)
        spans[row] = {static_cast<std::uint32_t>(next), static_cast<std::uint32_t>(next + needed)};
      next += needed;
    }
  }

  /// A lane group takes its workers' room in one piece, so their rows lie together. False after an overflow.
  KOKKOS_FORCEINLINE_FUNCTION bool take(std::int64_t thread, std::uint64_t asked, std::uint64_t room,
                                        std::uint64_t& begin) const {
    constexpr int lanes = Shape<Space>::max_lanes;
    const int lane = static_cast<int>(thread & (lanes - 1));
    for (int distance = 1; distance < lanes; distance *= 2) {
      const std::uint64_t below = from_lane_below<Space>(asked, distance);
      if (lane >= distance) asked += below;
    }
    const bool last = lane == lanes - 1;
    const std::uint64_t first = sum_over_lanes(last ? fetch_add(taken, asked) : 0, lanes);
    begin = first + asked - room;
    return first + sum_over_lanes(last ? asked : 0, lanes) < overflow;
  }
};

/// The matrix whose row is the sum of what `terms(row, sum)` adds to a RowAccumulator; or nothing, if that has over
/// `most_entries` or 2³⁰. A sample of the rows sizes the pool, so the terms are as a rule formed only once.
template <class Space, class Terms>
std::optional<PooledRows<Space>> build_rows(const Space& space, const std::string& label, std::int64_t rows,
                                            std::int64_t most_entries, const Terms& terms) {
  using Kernel = BuildRows<Space, Terms>;
  constexpr std::int64_t most_slots = 1 << 24;  // In all tables.
  const auto taken = allocate<Space, std::uint64_t>("row_room", 1);
  PooledRows<Space> made;
  int bits = Shape<Space>::gpu ? RowTables<Space>::slot_bits_a_lane : 10;
  for (std::int64_t step = greater<std::int64_t>(16, rows / 1024);;) {
    RowTables<Space> tables{bits};
    const std::int64_t most_workers = space.concurrency() >> tables.lane_bits();
    const std::int64_t workers =
        round_up(std::clamp<std::int64_t>(lesser(divide_up(rows, step), most_slots >> bits), 1, most_workers),
                 Shape<Space>::max_lanes >> tables.lane_bits());
    Array<Space, SparseEntry> entries;
    Array<Space, std::int32_t> used;
    if (!tables.in_scratch()) {
      entries = allocate<Space, SparseEntry>("row_tables", workers << bits);
      used = allocate<Space, std::int32_t>("row_slots", workers << bits);
      tables = {bits, entries.data(), used.data()};
    }
    Kokkos::deep_copy(space, taken, 0);
    for_each(space, label, workers << tables.lane_bits(),
             Kernel{tables, workers, rows, step, made.spans.data(), made.pool.data(), made.pool.size(), taken.data(),
                    terms});
    const std::uint64_t counted = read_element(space, taken, 0);
    if (counted >= Kernel::overflow) {
      bits += 1 + bits / 9;
      continue;
    }
    if (step == 1 && counted <= made.pool.size()) return made;
    const std::int64_t spare = 2 * Kernel::page * space.concurrency() + 1024;
    const auto expected = static_cast<std::int64_t>(counted) * step;
    if (expected > lesser<std::int64_t>(most_entries + spare, 1 << 30)) return std::nullopt;
    made = {allocate<Space, RowSpan>("row_spans", rows),
            allocate<Space, SparseEntry>("row_pool", expected + expected / 4 + spare)};
    step = 1;
  }
}

template <class Space>
struct ProductTerms {
  CsrArrays<CsrMatrix<Space, float>> left;
  const RowSpan* spans;
  const SparseEntry* right;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t row, RowAccumulator<Space>& sum) const {
    for (auto j = left.begin(row), last = left.end(row); j < last; ++j) {
      const RowSpan span = spans[left.columns[j]];
      const float factor = left.values[j];
      if (!sum.make_room(span.end - span.begin)) return;
      sum.add(right + span.begin, span.end - span.begin, factor);
    }
  }
};

/// The product of two sparse matrices, row by row (Gustavson, 1978).
template <class Space>
std::optional<PooledRows<Space>> multiply_sparse(const Space& space, const OwnedCsr<Space, float>& left,
                                                 const PooledRows<Space>& right, std::int64_t most_entries) {
  return build_rows(space, "sparsemark::spgemm", left.rows, most_entries,
                    ProductTerms<Space>{left.arrays(), right.spans.data(), right.pool.data()});
}

template <class Space>
static OwnedCsr<Space, float> to_csr(const Space& space, const PooledRows<Space>& from, std::int64_t cols) {
  const std::int64_t rows = from.spans.size();
  const RowSpan* const spans = from.spans.data();
  const SparseEntry* const pool = from.pool.data();
  const auto offsets = running_total<std::int32_t>(
      space, "offsets", rows, KOKKOS_LAMBDA(std::int64_t row) { return spans[row].end - spans[row].begin; });
  const std::int64_t entries = read_element(space, offsets, rows);
  const auto columns = allocate<Space, std::int32_t>("columns", entries);
  const auto values = allocate<Space, float>("values", entries);
  for_each_row(
      space, "sparsemark::to_csr", CsrMatrix<Space, float>{rows, cols, offsets, columns, values},
      KOKKOS_LAMBDA(const RowPart<Space>& part) {
        const SparseEntry* const own = pool + spans[part.row].begin;
        for (auto j = part.begin + part.lanes.own; j < part.end; j += part.lanes.count()) {
          columns(j) = own[j - part.begin].column;
          values(j) = own[j - part.begin].value;
        }
      });
  space.fence();
  return {rows, cols, offsets, columns, values};
}

}  // namespace sparsemark::detail
