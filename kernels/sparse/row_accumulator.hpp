#pragma once

#include "kernels/portability/lane_group.hpp"
#include "kernels/views.hpp"

namespace sparsemark::detail {

struct alignas(8) SparseEntry {
  std::int32_t column;
  float value;
};

/// The hash tables of a launch, one for each worker. A worker is a CPU thread, or a run of GPU lanes with 16 slots of
/// the team's scratch each. Tables that are too large for that lie in the device's memory.
template <class Space>
struct RowTables {
  static constexpr int slot_bits_a_lane = 4;
  static constexpr int most_lane_bits = Shape<Space>::gpu ? 5 : 0;

  int bits;
  SparseEntry* entries = nullptr;
  std::int32_t* used = nullptr;

  KOKKOS_FUNCTION int lane_bits() const { return lesser(bits - slot_bits_a_lane, int{most_lane_bits}); }
  KOKKOS_FUNCTION bool in_scratch() const { return Shape<Space>::gpu && bits - slot_bits_a_lane <= most_lane_bits; }
};

/// Sums the terms of one row by column, and lists the columns in order of first use. A worker's lanes all make each
/// call. Its table is empty between rows.
template <class Space>
class RowAccumulator {
 public:
  KOKKOS_FORCEINLINE_FUNCTION RowAccumulator(const RowTables<Space>& tables, std::int64_t thread)
      : lanes(thread, tables.lane_bits()), bits_(tables.bits) {
    std::int64_t worker = thread >> tables.lane_bits();
    table_ = tables.entries;
    used_ = tables.used;
    if constexpr (Shape<Space>::gpu) {
      constexpr int slots = Shape<Space>::max_lanes << RowTables<Space>::slot_bits_a_lane;
      if (tables.in_scratch()) {
        worker &= (Shape<Space>::team_size >> tables.lane_bits()) - 1;
        table_ = team_scratch<Space, SparseEntry, slots>();
        used_ = team_scratch<Space, std::int32_t, slots / 4 * 3>();
      }
    }
    table_ += worker << bits_;
    used_ += worker * most_columns();
    for (int slot = lanes.own; slot < 1 << bits_; slot += lanes.count()) table_[slot] = {-1, 0};
    lanes.barrier();
  }

  /// Comes before so many terms, which must not be added if it says no. The row is then done again.
  KOKKOS_FORCEINLINE_FUNCTION bool make_room(std::int64_t terms) {
    if (count + terms > most_columns()) overflowed = true;
    return !overflowed;
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(std::int32_t column, float value) { add_if(lanes.own == 0, {column, value}); }

  /// Adds a multiple of so many entries, no two of which have the same column.
  KOKKOS_FORCEINLINE_FUNCTION void add(const SparseEntry* entries, std::uint32_t length, float factor) {
    for (std::uint32_t first = 0; first < length; first += lanes.count()) {
      const bool real = first + lanes.own < length;
      const SparseEntry entry = entries[real ? first + lanes.own : first];
      add_if(real, {entry.column, factor * entry.value});
    }
  }

  /// Ends the row, and leaves its `count` entries at `to` unless that is null.
  KOKKOS_FORCEINLINE_FUNCTION void move_to(SparseEntry* to) {
    for (int i = lanes.own; i < count; i += lanes.count()) {
      SparseEntry& entry = table_[used_[i]];
      if (to != nullptr) to[i] = entry;
      entry = {-1, 0};
    }
    count = 0;
    lanes.barrier();
  }

  LaneRun<Space> lanes;
  int count = 0;
  bool overflowed = false;

 private:
  KOKKOS_FORCEINLINE_FUNCTION int most_columns() const { return 3 << (bits_ - 2); }

  /// The column that a slot held. If that was none, the slot is now this lane's.
  KOKKOS_FORCEINLINE_FUNCTION std::int32_t claim(std::uint32_t slot, std::int32_t column) const {
    if constexpr (Shape<Space>::gpu) {
      return Kokkos::atomic_compare_exchange(&table_[slot].column, std::int32_t{-1}, column);
    } else {
      return table_[slot].column;
    }
  }

  /// Whether a column is new cannot be predicted, so a CPU has no branch on that.
  KOKKOS_FORCEINLINE_FUNCTION void add_if(bool real, SparseEntry term) {
    std::uint32_t slot = static_cast<std::uint32_t>(term.column) * 0x9E3779B1U >> (32 - bits_);
    std::int32_t held = term.column;
    if (real) {
      held = claim(slot, term.column);
      while ((held ^ term.column) > 0) held = claim(slot = (slot + 1) & ((1U << bits_) - 1), term.column);
      table_[slot].value += term.value;
      if (!Shape<Space>::gpu) table_[slot].column = term.column;
    }
    const int place = lanes.take_place(held < 0, count);
    if (!Shape<Space>::gpu || held < 0) used_[place] = static_cast<std::int32_t>(slot);
    lanes.barrier();
  }

  int bits_;
  SparseEntry* table_;
  std::int32_t* used_;  ///< the slots, in order of first use
};

}  // namespace sparsemark::detail
