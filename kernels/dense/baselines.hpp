#pragma once
// The two textbook forms of the product, against which the tuned one is measured.

#include "kernels/dense/blocks.hpp"
#include "kernels/dense/matrix.hpp"
#include "kernels/launch/for_each.hpp"

namespace sparsemark::detail {

template <class T>
struct NaiveGemm {
  Gemm<T> gemm;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t element) const {
    const std::int64_t i = element / gemm.c.cols;
    const std::int64_t j = element % gemm.c.cols;
    T* const c = gemm.c.values + i * gemm.c.stride + j;
    T sum = gemm.adds ? *c : T(0);
    for (std::int64_t k = 0; k < gemm.a.cols; ++k) {
      sum += gemm.a.values[i * gemm.a.stride + k] * gemm.b.values[k * gemm.b.stride + j];
    }
    *c = sum;
  }
};

/// One element of C a thread, queued on `space`. Two loads for each multiply-add.
template <class Space, class T>
void gemm_naive(const Space& space, const Gemm<T>& gemm) {
  require_conforming(gemm);
  for_each(space, "sparsemark::gemm_naive", even_split(space, gemm.c.rows * gemm.c.cols), NaiveGemm<T>{gemm});
}

/// A team takes a square tile of C: a GPU thread one element of it, a CPU thread all.
template <class Space, class T, int Side>
struct TiledGemm {
  static constexpr int area = Side * Side;
  static constexpr int team_size = on_gpu<Space> ? area : 1;
  static constexpr int resident_teams = on_gpu<Space> ? 1 : 0;
  static constexpr int scratch_bytes = scratch_bytes_for<T>(2 * area);

  Gemm<T> gemm;

  template <class Matrix>
  KOKKOS_FORCEINLINE_FUNCTION static T element_or_zero(const Matrix& matrix, std::int64_t row, std::int64_t col) {
    return row < matrix.rows && col < matrix.cols ? matrix.values[row * matrix.stride + col] : T(0);
  }

  SPARSEMARK_KERNEL void operator()(const Team<Space>& team) const {
    const Corner corner(team.league_rank(), gemm.c.cols, Side, Side);
    T* const a = aligned_scratch<Space, T>(team, 2 * area);
    T* const b = a + area;
    T sums[area / team_size];
    const auto for_own = [&](const auto& body) {
      if constexpr (team_size > 1) {
        body(sums[0], team.team_rank() / Side, team.team_rank() % Side);
      } else {
        for (int i = 0; i < Side; ++i) {
          for (int j = 0; j < Side; ++j) body(sums[i * Side + j], i, j);
        }
      }
    };

    for_own(
        [&](T& sum, int i, int j) { sum = gemm.adds ? element_or_zero(gemm.c, corner.row + i, corner.col + j) : 0; });
    for (std::int64_t first = 0; first < gemm.a.cols; first += Side) {
      for_own([&](T& /*sum*/, int i, int j) {
        a[i * Side + j] = element_or_zero(gemm.a, corner.row + i, first + j);
        b[i * Side + j] = element_or_zero(gemm.b, first + i, corner.col + j);
      });
      team.team_barrier();
      for (int k = 0; k < Side; ++k) {
        for_own([&](T& sum, int i, int j) { sum += a[i * Side + k] * b[k * Side + j]; });
      }
      team.team_barrier();
    }
    for_own([&](T& sum, int i, int j) {
      if (corner.row + i >= gemm.c.rows || corner.col + j >= gemm.c.cols) return;
      gemm.c.values[(corner.row + i) * gemm.c.stride + corner.col + j] = sum;
    });
  }
};

/// The product through tiles of `Side` squared in team scratch, queued on `space`. That divides the loads from memory
/// by `Side`, but leaves two from scratch for each multiply-add. Throws PastDeviceLimit.
template <int Side, class Space, class T>
void gemm_tiled(const Space& space, const Gemm<T>& gemm) {
  require_conforming(gemm);
  for_each_block_of(space, "sparsemark::gemm_tiled_" + std::to_string(Side),
                    divide_up(gemm.c.rows, Side) * divide_up(gemm.c.cols, Side), TiledGemm<Space, T, Side>{gemm});
}

}  // namespace sparsemark::detail
