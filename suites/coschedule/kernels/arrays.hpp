#pragma once

#include <cstring>

#include "kernels/portability/atomics.hpp"
#include "kernels/vector/axpy.hpp"
#include "suites/coschedule/kernels/sized.hpp"

namespace sparsemark::detail::coschedule {

/// A bijection of `word` that differs from place to place.
KOKKOS_FORCEINLINE_FUNCTION std::uint64_t scramble(std::uint64_t word, std::int64_t place) {
  constexpr std::uint64_t odd = 0xd6e8feb86659fd93;
  word += (place + 1) * 0x9e3779b97f4a7c15;
  word = (word ^ word >> 32) * odd;
  word = (word ^ word >> 32) * odd;
  return word ^ word >> 32;
}

struct FillRandom {
  double* values;
  std::uint64_t seed;
  double low;
  double scale;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    values[i] = (static_cast<int>(scramble(seed, i) >> 48) * 0x1p-16 + low) * scale;
  }
};

/// A lane group takes a run of words. Integer sums are the same in any order.
struct AddDigest {
  static constexpr int lanes = Shape<Space>::max_lanes;
  static constexpr int run = 64 * lanes;

  const char* words;
  std::int64_t count;
  std::uint64_t* digest;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item) const {
    const std::int64_t begin = item / lanes * run;
    std::uint64_t sum = 0;
    for (std::int64_t i = begin + item % lanes; i < lesser(begin + run, count); i += lanes) {
      std::uint64_t word = 0;
      memcpy(&word, __builtin_assume_aligned(words + 8 * i, 8), 8);
      sum += scramble(word, i);
    }
    sum = sum_over_lanes(sum, lanes);
    if (item % lanes == 0) fetch_add(digest, sum);
  }
};

struct Add : AtElements<Space, double, Axpby<Space, double>> {
  static constexpr int resident_teams = Shape<Space>::resident_light_teams;
};

/// A thread takes four points along z, which share their loads along that axis.
template <bool HasY>
struct Diffuse {
  static constexpr int points = 4;

  Grid grid;
  const double* from;
  double* to;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item) const {
    const unsigned line = 1U << grid.x_bits;
    const unsigned plane = line << grid.y_bits;
    const unsigned whole = plane << grid.z_bits;
    // The point `distance` further on, within its aligned run of `period` points.
    const auto moved = [](unsigned i, unsigned distance, unsigned period) {
      return (i & ~(period - 1)) | ((i + distance) & (period - 1));
    };
    const auto own = static_cast<unsigned>(item);
    const unsigned first = (own & ~(plane - 1)) * points + (own & (plane - 1));

    double column[points + 2];
    double sides[points];
    SPARSEMARK_UNROLL
    for (int k = 0; k < points + 2; ++k) column[k] = from[moved(first, (k - 1) * plane, whole)];
    SPARSEMARK_UNROLL
    for (int k = 0; k < points; ++k) {
      const unsigned i = first + k * plane;
      sides[k] = from[moved(i, -1U, line)] + from[moved(i, 1, line)];
      if (HasY) sides[k] += from[moved(i, -line, plane)] + from[moved(i, line, plane)];
    }
    constexpr double kept = 1 - (HasY ? 6 : 4) * diffusion;
    SPARSEMARK_UNROLL
    for (int k = 0; k < points; ++k) {
      to[first + k * plane] = kept * column[k + 1] + diffusion * (sides[k] + column[k] + column[k + 2]);
    }
  }
};

}  // namespace sparsemark::detail::coschedule
