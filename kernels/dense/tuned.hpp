#pragma once

#include "kernels/dense/blocking.hpp"
#include "kernels/dense/blocks.hpp"
#include "kernels/dense/microkernel.hpp"

namespace sparsemark::detail {

/// A team takes a block of C, and slides a window along its rows of A and one down its columns of B.
template <class Space, class B>
struct BlockedGemm {
  using T = typename B::T;
  using WindowOnA = Window<Space, T, B::rows, B::depth, B::depth, B::team_size>;
  using WindowOnB = Window<Space, T, B::depth, B::cols, B::tile_cols, B::team_size>;
  static constexpr int a_values = B::rows * B::depth;
  static constexpr int buffer_values = a_values + B::depth * B::cols;
  static constexpr int team_size = B::team_size;
  static constexpr int resident_teams = B::resident_teams;
  static constexpr int scratch_bytes = scratch_bytes_for<T>(B::buffers * buffer_values);

  Gemm<T> gemm;

  /// How much of a window's `Most` must be computed to cover `inside`, in whole `Unit`s. A constant on a GPU.
  template <int Most, int Unit>
  KOKKOS_FORCEINLINE_FUNCTION static int covering(int inside) {
    return Most == Unit ? Most : (inside + Unit - 1) / Unit * Unit;
  }

  SPARSEMARK_KERNEL void operator()(const Team<Space>& team) const {
    const Corner corner(team.league_rank(), gemm.c.cols, B::rows, B::cols);
    const int rows = static_cast<int>(lesser<std::int64_t>(B::rows, gemm.c.rows - corner.row));
    const int cols = static_cast<int>(lesser<std::int64_t>(B::cols, gemm.c.cols - corner.col));
    const int tiles_down = covering<B::rows, B::tile_rows>(rows) / B::tile_rows;
    const int tiles_across = covering<B::cols, B::tile_cols>(cols) / B::tile_cols;
    const bool whole = rows == B::rows && cols == B::cols && is_simd_aligned<Space>(gemm.a.values, gemm.a.stride) &&
                       is_simd_aligned<Space>(gemm.b.values, gemm.b.stride);

    // Of each four threads, two share their rows and two their columns. A GPU then serves 16 of them in one cycle.
    const unsigned thread = team_size == 1 ? 0 : team.team_rank();
    const int own_row = thread % 2 + thread / (2 * B::threads_across) * 2;
    const int own_col = thread / 2 % B::threads_across * Simd<T>::size;

    T* const scratch = aligned_scratch<Space, T>(team, B::buffers * buffer_values);
    const T* a = gemm.a.values + corner.row * gemm.a.stride;
    const T* b = gemm.b.values + corner.col;
    const auto start_windows = [&](int buffer, int left) {
      T* const to = scratch + buffer * buffer_values;
      if (whole && left >= B::depth) {
        WindowOnA::start_whole(to, a, gemm.a.stride, thread);
        WindowOnB::start_whole(to + a_values, b, gemm.b.stride, thread);
      } else {
        const int depth = lesser(left, int{B::depth});
        const int filled = covering<B::depth, B::unrolled>(depth);
        WindowOnA::start_any(to, a, gemm.a.stride, thread, rows, depth, tiles_down * B::tile_rows, filled);
        WindowOnB::start_any(to + a_values, b, gemm.b.stride, thread, depth, cols, filled, tiles_across * B::tile_cols);
      }
      if (left <= B::depth) return;
      a += B::depth;
      b += B::depth * gemm.b.stride;
    };

    ThreadSums<Space, B> sums[B::tiles_across][B::tiles_down];
    const auto for_each_tile = [&](const auto& body) {
      for (int across = 0; across < tiles_across; ++across) {
        for (int down = 0; down < tiles_down; ++down) {
          body(sums[across][down], down * B::tile_rows + own_row, across);
        }
      }
    };
    for_each_tile([](auto& tile, int /*row*/, int /*across*/) { tile = {}; });

    int buffer = 0;
    int left = static_cast<int>(gemm.a.cols);
    if (B::buffers == 2 && left > 0) start_windows(0, left);
    for (; left > 0; left -= B::depth) {
      if (B::buffers == 1) start_windows(0, left);
      finish_copies();
      team.team_barrier();  // This buffer is full, and no thread still reads the other.
      const T* const windows = scratch + buffer * buffer_values;
      buffer = B::buffers - 1 - buffer;
      if (B::buffers == 2 && left > B::depth) start_windows(buffer, left - B::depth);
      const int depth = covering<B::depth, B::unrolled>(lesser(left, int{B::depth}));
      for_each_tile([&](auto& tile, int row, int across) {
        tile.add_products(windows + row * B::depth, windows + a_values + across * B::depth * B::tile_cols + own_col,
                          depth);
      });
    }
    for_each_tile([&](auto& tile, int row, int across) {
      tile.store(gemm, corner.row + row, corner.col + across * B::tile_cols + own_col);
    });
    team.team_barrier();  // Kokkos may give this team's scratch to the next at once.
  }
};

template <class B, class T>
std::int64_t blocks_in(const Gemm<T>& gemm) {
  return divide_up(gemm.c.rows, B::rows) * divide_up(gemm.c.cols, B::cols);
}

template <class B, class Space, class T>
void gemm_blocked(const Space& space, const Gemm<T>& gemm) {
  require_conforming(gemm);
  for_each_block_of(space, "sparsemark::gemm_tuned", blocks_in<B>(gemm), BlockedGemm<Space, B>{gemm});
}

/// The register-blocked product, queued on `space`. It keeps nothing between calls, so any instances may run it at
/// once.
template <class Space, class T>
void gemm_tuned(const Space& space, const Gemm<T>& gemm) {
  using Shapes = Blockings<Space, T>;
  if (blocks_in<typename Shapes::Large>(gemm) < Shapes::fewest_large_blocks(space)) {
    return gemm_blocked<typename Shapes::Small>(space, gemm);
  }
  gemm_blocked<typename Shapes::Large>(space, gemm);
}

}  // namespace sparsemark::detail
