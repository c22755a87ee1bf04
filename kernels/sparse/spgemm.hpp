#pragma once
// Sparse matrices of floats that are made row by row on the device: products, and whatever else is a sum of terms.
// A row's terms are added in their own order, so the result is the same with any number of threads.

#include <optional>

#include "kernels/sparse/transpose.hpp"

namespace sparsemark::detail {

struct alignas(8) SparseEntry {
  std::int32_t column;
  float value;
};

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

/// Sums the terms of one row by column, in a hash table that is one worker's own. The table is empty between rows.
template <class Space>
struct RowAccumulator {
  SparseEntry* table;
  std::int32_t* used;  ///< the slots, in order of first use
  std::int64_t workers;
  int bits;
  int count = 0;
  bool overflowed = false;

  /// Neighbouring GPU threads keep their slots side by side.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t at(std::int64_t slot) const {
    return Shape<Space>::gpu ? slot * workers : slot;
  }
  /// Comes before so many calls of `add`, which must not be made if it says no. The row is then done again.
  KOKKOS_FORCEINLINE_FUNCTION bool make_room(std::int64_t terms) {
    if (count + terms > 3 << (bits - 2)) overflowed = true;
    return !overflowed;
  }

  /// Whether a column is new cannot be predicted, so there is no branch on that.
  KOKKOS_FORCEINLINE_FUNCTION void add(std::int32_t column, float value) {
    std::uint32_t slot = static_cast<std::uint32_t>(column) * 0x9E3779B1U >> (32 - bits);
    SparseEntry held = table[at(slot)];
    while ((held.column ^ column) > 0) held = table[at(slot = (slot + 1) & ((1U << bits) - 1))];
    table[at(slot)] = {column, held.value + value};
    used[at(count)] = static_cast<std::int32_t>(slot);
    count += held.column < 0 ? 1 : 0;
  }
};

/// Each worker makes its rows, one in `step` of them, and takes room for them from the pool.
template <class Space, class Terms>
struct BuildRows {
  enum Counter { taken, overflows };
  static constexpr int page = Shape<Space>::gpu ? 0 : 4096;  ///< entries that a CPU thread takes at a time

  RowAccumulator<Space> first_worker;
  std::int64_t rows;
  std::int64_t step;
  RowSpan* spans;  ///< null if the entries are only counted
  SparseEntry* pool;
  std::uint64_t capacity;
  std::uint64_t* counters;
  Terms terms;

  KOKKOS_FUNCTION void operator()(std::int64_t worker) const {
    RowAccumulator<Space> sum = first_worker;
    const Terms own_terms = terms;  // As in ForEach.
    sum.table += Shape<Space>::gpu ? worker : worker << sum.bits;
    sum.used += Shape<Space>::gpu ? worker : worker << sum.bits;
    for (std::int64_t slot = 0; slot < std::int64_t{1} << sum.bits; ++slot) sum.table[sum.at(slot)] = {-1, 0};
    const std::int64_t items = divide_up(rows, step);
    const std::int64_t each = divide_up(items, sum.workers);
    std::uint64_t next = 0;
    std::uint64_t end = 0;
    for (std::int64_t k = 0; k < each; ++k) {
      const std::int64_t item = Shape<Space>::gpu ? k * sum.workers + worker : worker * each + k;
      if (item >= items) return;
      const std::int64_t row = step == 1 ? item : lesser(item * step + item * 2654435761 % step, rows - 1);
      sum.count = 0;
      own_terms(row, sum);
      if (sum.overflowed) return void(counters[overflows] = 1);
      if (next + sum.count > end) {
        const std::uint64_t room = spans == nullptr ? sum.count : greater(int{page}, sum.count);
        next = Kokkos::atomic_fetch_add(counters + taken, room);
        end = next + room;
      }
      for (int i = 0; i < sum.count; ++i) {
        SparseEntry& entry = sum.table[sum.at(sum.used[sum.at(i)])];
        if (end <= capacity) pool[next + i] = entry;
        entry = {-1, 0};
      }
      if (spans != nullptr)
        spans[row] = {static_cast<std::uint32_t>(next), static_cast<std::uint32_t>(next + sum.count)};
      next += sum.count;
    }
  }
};

/// The matrix whose row is the sum of what `terms(row, sum)` gives to `sum.add(column, value)`; or nothing, if that has
/// over `most_entries` or 2³⁰. A sample of the rows sizes the pool, so the terms are as a rule formed only once.
template <class Space, class Terms>
std::optional<PooledRows<Space>> build_rows(const Space& space, const std::string& label, std::int64_t rows,
                                            std::int64_t most_entries, const Terms& terms) {
  using Kernel = BuildRows<Space, Terms>;
  constexpr std::int64_t most_slots = 1 << 22;  // In all tables, which should stay in a GPU's last cache.
  const auto counters = allocate<Space, std::uint64_t>("row_counters", 2);
  PooledRows<Space> made;
  int bits = Shape<Space>::gpu ? 5 : 10;
  for (std::int64_t step = greater<std::int64_t>(16, rows / 1024);;) {
    const std::int64_t workers =
        std::clamp<std::int64_t>(lesser(divide_up(rows, step), most_slots >> bits), 1, space.concurrency());
    const auto tables = allocate<Space, SparseEntry>("row_tables", workers << bits);
    const auto used = allocate<Space, std::int32_t>("row_slots", workers << bits);
    Kokkos::deep_copy(space, counters, 0);
    for_each(space, label, workers,
             Kernel{{tables.data(), used.data(), workers, bits},
                    rows,
                    step,
                    made.spans.data(),
                    made.pool.data(),
                    made.pool.size(),
                    counters.data(),
                    terms});
    const std::vector<std::uint64_t> counted = to_vector(space, counters);
    if (counted[Kernel::overflows] > 0) {
      bits += 1 + bits / 8;
      continue;
    }
    if (step == 1 && counted[Kernel::taken] <= made.pool.size()) return made;
    const std::int64_t spare = 2 * Kernel::page * space.concurrency() + 1024;
    const auto entries = static_cast<std::int64_t>(counted[Kernel::taken]) * step;
    if (entries > lesser<std::int64_t>(most_entries + spare, 1 << 30)) return std::nullopt;
    made = {allocate<Space, RowSpan>("row_spans", rows),
            allocate<Space, SparseEntry>("row_pool", entries + entries / 4 + spare)};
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
      for (auto k = span.begin; k < span.end; ++k) sum.add(right[k].column, factor * right[k].value);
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
  for_each(
      space, "sparsemark::to_csr", rows, KOKKOS_LAMBDA(std::int64_t row) {
        std::int32_t to = offsets(row);
        for (auto k = spans[row].begin; k < spans[row].end; ++k, ++to) {
          columns(to) = pool[k].column;
          values(to) = pool[k].value;
        }
      });
  space.fence();
  return {rows, cols, offsets, columns, values};
}

}  // namespace sparsemark::detail
