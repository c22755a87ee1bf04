#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#include "kernels/portability/launch_bounds.hpp"

namespace sparsemark::detail {

template <class Space>
inline constexpr bool on_gpu = !Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible;

/// Launch shapes: all that differs between backends, apart from the registers behind a Pack.
/// None of them has to equal the hardware's warp or wavefront size.
template <class Space>
struct Shape {
  static constexpr bool gpu = on_gpu<Space>;

  static constexpr int team_size = gpu ? 256 : 1;
  /// Teams whose registers fit on a multiprocessor. Left to itself, nvcc fits twice as many by taking the loads in
  /// turn.
  static constexpr int resident_teams = gpu ? 4 : 0;
  /// The same for the products that need few registers, and gain from more threads: as many as the target holds.
  static constexpr int resident_light_teams = gpu ? gpu_target.resident_threads / team_size : 0;

  /// A lane group: the most threads that share a row or a tile.
  static constexpr int max_lanes = gpu ? 32 : 1;
  /// Entries of a row that one of those threads takes in a step, and the steps that it loads before it uses any.
  static constexpr int entries_per_lane = gpu ? 1 : 8;
  static constexpr int lane_steps_in_flight = gpu ? 4 : 1;
  /// Vector elements that a thread has in flight. With one, a GPU reaches about 60% of its bandwidth.
  static constexpr int elements_per_thread = gpu ? 4 : 16;
  /// From one of a GPU thread's elements to its next, so that each load is coalesced.
  static constexpr int element_stride = gpu ? 32 : 1;
  /// The most teams in a sum; one team adds up their parts.
  static constexpr int max_summing_teams = 8192;

  static constexpr int slice_height = gpu ? 32 : 16;
  static constexpr int slice_rows_per_thread = gpu ? 1 : slice_height;
  /// Steps of a slice that are loaded before any is used.
  static constexpr int steps_in_flight = gpu ? 3 : 1;
  /// Whether it pays to run the steps that have no padding through a loop that does not look for any.
  static constexpr bool skips_masks = !gpu;
  /// How many slices ahead a team asks for the descriptions that later teams will wait on.
  static constexpr int slices_ahead = gpu ? 8192 : 0;
  /// Fewer bytes than this take one CPU thread less time than starting the others does.
  static constexpr std::int64_t fewest_shared_bytes = gpu ? 0 : 72 << 10;

  /// A CPU thread whose share of a product is smaller than this finds it in a cache, and gains nothing by prefetching.
  static constexpr std::int64_t cached_bytes = gpu ? 0 : 4 << 20;
  /// Whether a slice may take all the diagonals that any of its rows has. That adds padding, to save a CPU's gathers.
  static constexpr bool unites_diagonals = !gpu;
  /// Longer rows stay out of the slices and are cut into pieces.
  static constexpr int longest_sliced_row = gpu ? 128 : 255;
  static constexpr int piece_entries = gpu ? 1024 : 2048;

  /// The most of x that scattered reads keep in the last cache while the matrix streams through it.
  static constexpr std::int64_t panel_bytes = 20 << 20;

  /// Rows plus entries in one tile of the merge kernel.
  static constexpr int merge_tile = 2048;

  /// The scratch for a GPU team's block of a mesh: as much as leaves room for several teams on a multiprocessor.
  static constexpr int block_scratch_bytes = 32 << 10;

  /// A GPU hands out teams as others finish. CPU threads keep the shares they are given, which must then be equal.
  static constexpr bool balances_itself = gpu;
};

}  // namespace sparsemark::detail
