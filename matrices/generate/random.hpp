#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "matrices/recipe.hpp"
#include "matrices/support/assemble.hpp"
#include "matrices/support/hash.hpp"
#include "matrices/support/parallel.hpp"

namespace sparsemark::detail {

/// SplitMix64, started from a hash of a seed and a counter. Each row, edge or entry has a stream of its own, so what it
/// draws depends on neither the thread nor the order. Only exact arithmetic is used: the standard library's
/// distributions differ between implementations. Draw once per statement, as the order of operands is unspecified.
class Random {
 public:
  /// Keeps apart the streams that one seed feeds.
  enum Purpose : std::uint64_t { pattern, numbering, values };

  Random(std::uint64_t seed, Purpose purpose) : state_(mix_bits(mix_bits(seed + golden_step) + purpose)) {}

  Random stream(std::uint64_t counter) const { return Random(mix_bits(state_ + counter * golden_step)); }

  std::uint64_t bits() { return mix_bits(state_ += golden_step); }

  /// In [0, count). The bias is below 2⁻³² for any 32-bit count.
  std::int32_t below(std::int64_t count) { return static_cast<std::int32_t>(bits() % count); }

  /// In [0, 1), and a multiple of 2⁻⁵², so that adding it to 0.5 is exact.
  double fraction() { return static_cast<double>(static_cast<std::int64_t>(bits() >> 12)) * 0x1p-52; }

 private:
  explicit Random(std::uint64_t state) : state_(state) {}

  std::uint64_t state_;
};

/// Builds a pattern whose entries arise in no order. For each item below `items`, draw(item, random, emit) calls
/// emit(row, column) any number of times. Duplicates are merged, and the values are left for the caller to set.
/// Only the entries in `own` are kept.
template <class Draw>
HostMatrix pattern_by_draws(RowRange own, std::int32_t cols, std::int64_t items, std::uint64_t seed, const Draw& draw) {
  constexpr std::int64_t batch_items = 1 << 16;
  const auto rows = static_cast<std::int32_t>(own.count());
  const Random random(seed, Random::pattern);
  std::vector<EntryBatch> batches(ceil_divide(items, batch_items));
  for_each_task(batches.size(), [&](std::int64_t batch) {
    std::vector<Entry> entries;
    entries.reserve(batch_items);
    const auto emit = [&](std::int32_t row, std::int32_t column) {
      if (row >= own.first && row < own.last)
        entries.push_back({static_cast<std::int32_t>(row - own.first), column, 0});
    };
    const auto end = std::min(items, (batch + 1) * batch_items);
    for (auto item = batch * batch_items; item < end; ++item) draw(item, random.stream(item), emit);
    batches[batch] = EntryBatch(entries, rows);
  });
  return assemble(rows, cols, std::move(batches));
}

}  // namespace sparsemark::detail
