#pragma once
// The inner levels of the tuned product, after Goto and van de Geijn: operands packed into scratch, and a tile of C
// in registers.

#include "kernels/dense/matrix.hpp"
#include "kernels/portability/simd.hpp"
#include "kernels/views.hpp"

namespace sparsemark::detail {

/// A team's window of `Rows` by `Cols` on a matrix, and how it lies in scratch: in bands of `Band` columns, each by
/// rows, so that a tile reads its band in order.
template <class Space, class T, int Rows, int Cols, int Band, int Threads>
struct Window {
  static constexpr int simd = Simd<T>::size;
  static constexpr int vectors_across = Cols / simd;
  static_assert(Rows * vectors_across % Threads == 0 && (Threads == 1 || Threads % vectors_across == 0));

  KOKKOS_FORCEINLINE_FUNCTION static int place(int row, int col) {
    return Band == Cols ? row * Cols + col : (col / Band * Rows + row) * Band + col % Band;
  }

  /// Starts one thread's part of the copy of the window at `corner`, which lies inside a matrix that `is_simd_aligned`.
  KOKKOS_FORCEINLINE_FUNCTION static void start_whole(T* scratch, const T* corner, std::int64_t stride,
                                                      unsigned thread) {
    constexpr int threads_across = Threads == 1 ? 1 : vectors_across;
    constexpr int threads_down = Threads / threads_across;
    const int own_row = thread / threads_across;
    const int own_col = thread % threads_across * simd;
    const T* from = corner + own_row * stride + own_col;
    for (int row = 0; row < Rows; row += threads_down, from += threads_down * stride) {
      for (int col = 0; col < Cols; col += threads_across * simd) {
        start_copy<simd>(scratch + place(own_row + row, own_col + col), from + col);
      }
    }
  }

  /// Likewise for any window, of which `rows` by `cols` lie inside the matrix. Zeros fill it up to `filled_rows` by
  /// `filled_cols`.
  KOKKOS_FORCEINLINE_FUNCTION static void start_any(T* scratch, const T* corner, std::int64_t stride, unsigned thread,
                                                    int rows, int cols, int filled_rows, int filled_cols) {
    constexpr int threads_across = Threads == 1 ? 1 : vectors_across;
    const bool aligned = is_simd_aligned<Space>(corner, stride);
    SPARSEMARK_ROLLED
    for (int row = thread / threads_across; row < filled_rows; row += Threads / threads_across) {
      for (int col = thread % threads_across * simd; col < filled_cols; col += threads_across * simd) {
        T* const to = scratch + place(row, col);
        const int inside = row < rows ? cols - col : 0;
        if (aligned && inside >= simd) {
          start_copy<simd>(to, corner + row * stride + col);
          continue;
        }
        for (int i = 0; i < simd; ++i) {
          if (i < inside) {
            start_copy<1>(to + i, corner + row * stride + col + i);
          } else {
            to[i] = 0;
          }
        }
      }
    }
  }
};

/// One thread's part of a tile of C. For each k it loads a column of A and a row of B from scratch and adds their outer
/// product: 64 multiply-adds for 16 values on a GPU in float.
template <class Space, class B>
struct ThreadSums {
  using T = typename B::T;
  static constexpr int simd = Simd<T>::size;
  static constexpr int vector_step = B::threads_across * simd;

  Simd<T> sum[B::thread_rows][B::thread_vectors];

  /// `a` and `b` point at the thread's first row and first column in the two windows.
  KOKKOS_FORCEINLINE_FUNCTION void add_products(const T* a, const T* b, int depth) {
    ThreadSums own = *this;  // A CPU has many tiles, in memory; this copy is in registers.
    for (int first = 0; first < depth; first += B::unrolled) {
      T factors[B::thread_rows][B::a_width];
      SPARSEMARK_UNROLL
      for (int step = 0; step < B::unrolled; ++step) {
        const int k = first + step;
        Simd<T> row[B::thread_vectors];
        SPARSEMARK_UNROLL
        for (int s = 0; s < B::thread_vectors; ++s) row[s] = load_simd(b + k * B::tile_cols + s * vector_step);
        SPARSEMARK_UNROLL
        for (int i = 0; i < B::thread_rows; ++i) {
          if (step % B::a_width == 0) load_values(factors[i], a + i * B::threads_down * B::depth + k);
          const T factor = factors[i][step % B::a_width];
          SPARSEMARK_UNROLL
          for (int s = 0; s < B::thread_vectors; ++s) own.sum[i][s].add_product(factor, row[s]);
        }
      }
    }
    *this = own;
  }

  /// `row` and `col` are the thread's first in C.
  KOKKOS_FORCEINLINE_FUNCTION void store(const Gemm<T>& gemm, std::int64_t row, std::int64_t col) const {
    const bool aligned = is_simd_aligned<Space>(gemm.c.values, gemm.c.stride);
    SPARSEMARK_UNROLL
    for (int i = 0; i < B::thread_rows; ++i) {
      if (row + i * B::threads_down >= gemm.c.rows) continue;
      T* const line = gemm.c.values + (row + i * B::threads_down) * gemm.c.stride;
      SPARSEMARK_UNROLL
      for (int s = 0; s < B::thread_vectors; ++s) {
        const std::int64_t first = col + s * vector_step;
        Simd<T> values = sum[i][s];
        if (aligned && first + simd <= gemm.c.cols) {
          if (gemm.adds) values.add_product(1, load_simd(line + first));
          store_simd(line + first, values);
          continue;
        }
        for (int j = 0; j < simd; ++j) {
          if (first + j < gemm.c.cols) line[first + j] = values.value[j] + (gemm.adds ? line[first + j] : T(0));
        }
      }
    }
  }
};

}  // namespace sparsemark::detail
