#pragma once
// The shapes of the tuned product: all that differs between backends, apart from the registers behind a Simd.

#include "kernels/portability/simd.hpp"

namespace sparsemark::detail {

/// A thread keeps `Rows` by `Vectors` SIMD vectors of C in registers. The team's threads, `Down` by `Across`,
/// interleave those to cover a tile. Its block of C is `TilesDown` by `TilesAcross` tiles, and takes `Depth` columns of
/// A in a step.
template <class Scalar, int Rows, int Vectors, int Down, int Across, int TilesDown, int TilesAcross, int Depth,
          int Resident>
struct Blocking {
  using T = Scalar;
  static constexpr int thread_rows = Rows;
  static constexpr int thread_vectors = Vectors;
  static constexpr int threads_down = Down;
  static constexpr int threads_across = Across;
  static constexpr int tiles_down = TilesDown;
  static constexpr int tiles_across = TilesAcross;
  static constexpr int depth = Depth;
  static constexpr int resident_teams = Resident;

  static constexpr int team_size = Down * Across;
  static constexpr int tile_rows = Rows * Down;
  static constexpr int tile_cols = Vectors * Simd<T>::size * Across;
  static constexpr int rows = tile_rows * TilesDown;
  static constexpr int cols = tile_cols * TilesAcross;

  /// A team of several threads fills one buffer while it reads the other.
  static constexpr int buffers = team_size > 1 ? 2 : 1;
  /// The steps of k that are written out together.
  static constexpr int unrolled = team_size > 1 ? Depth : 2;
  /// The steps of k for which a row of A is loaded at once. A CPU spreads one value over a register as it loads it.
  static constexpr int a_width = team_size > 1 ? Simd<T>::size : 1;
};

/// `Large` does the most arithmetic for each value loaded. `Small` is for a C whose large blocks would leave much of
/// the device idle.
template <class Space, class T, bool Gpu = on_gpu<Space>>
struct Blockings {
  /// 12 of AVX2's 16 registers hold sums, or 24 of AVX-512's 32. A tile's part of B stays in L1, and the rest in L2.
  static constexpr int vectors = simd_bytes == 64 ? 4 : 2;
  static constexpr int tiles_in_a_kibibyte = 1024 / (vectors * simd_bytes);
  using Large = Blocking<T, 6, vectors, 1, 1, 32, tiles_in_a_kibibyte, 128, 0>;
  using Small = Blocking<T, 6, vectors, 1, 1, 8, tiles_in_a_kibibyte / 2, 128, 0>;

  static std::int64_t fewest_large_blocks(const Space& space) { return 3 * space.concurrency(); }
};

template <class Space, class T>
struct Blockings<Space, T, true> {
  static constexpr int depth = 64 / sizeof(T);
  /// 8 by 8 values a thread. Teams of 128 beat teams of 256 by a sixth on an H200, where they get more registers.
  using Large = Blocking<T, 8, sizeof(T) / 2, 8, 16, 1, 1, depth, sizeof(T) == 4 ? 3 : 2>;
  using Small = Blocking<T, 4, sizeof(T) / 4, 16, 16, 1, 1, 2 * depth, 2>;

  /// About one for each multiprocessor.
  static std::int64_t fewest_large_blocks(const Space& space) {
    return space.concurrency() / gpu_target.resident_threads;
  }
};

}  // namespace sparsemark::detail
