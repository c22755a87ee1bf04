#pragma once

#include <array>
#include <cmath>

#include "kernels/distributed/communicator.hpp"
#include "kernels/launch/sum.hpp"

namespace sparsemark::detail {

/// A sum of squares that neither overflows nor underflows, by Blue's method (ACM TOMS 4, 1978): small, middling and
/// large values each have a sum, at a scale of its own.
struct ScaledSquares {
  KOKKOS_FORCEINLINE_FUNCTION static void add(double value, ScalarPart* sums) {
    const double size = value < 0 ? -value : value;
    if (size < 0x1p-500) {
      sums[0].value += (size * 0x1p600) * (size * 0x1p600);
    } else if (size > 0x1p480) {
      sums[2].value += (size * 0x1p-600) * (size * 0x1p-600);
    } else {
      sums[1].value += size * size;
    }
  }

  static double root(const double* sums) {
    return std::hypot(std::hypot(std::sqrt(sums[0]) * 0x1p-600, std::sqrt(sums[1])), std::sqrt(sums[2]) * 0x1p600);
  }
};

template <class Vectors>
struct AddSquare {
  Vectors vectors;
  int which;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i, ScalarPart* sums) const {
    ScaledSquares::add(vectors(which, i), sums);
  }
};

/// The 2-norms of `Count` vectors of any magnitude. A launch for each, and one wait for all.
template <class Space, int Count>
class Norms {
 public:
  explicit Norms(const Space& space) : reduction_(space), sums_(allocate<Space, double>("norms", 3 * Count)) {}

  /// `vectors(which, i)` is an element of this rank's part of a vector.
  template <class Vectors>
  std::array<double, Count> operator()(const Space& space, Communicator& ranks, std::int64_t length,
                                       const Vectors& vectors) const {
    const Split split = even_split(space, length, reduction_.max_teams);
    for (int which = 0; which < Count; ++which) {
      reduction_.template sum<ScalarPart, 3>(space, "sparsemark::norm", split, AddSquare<Vectors>{vectors, which},
                                             StoreSums<double, 3>{sums_.data() + 3 * which});
    }
    double sums[3 * Count];
    Kokkos::deep_copy(space, Vector<Kokkos::DefaultHostExecutionSpace, double>(&sums[0], 3 * Count), sums_);
    space.fence();
    ranks.sum(sums, 3 * Count);
    std::array<double, Count> norms{};
    for (int which = 0; which < Count; ++which) norms[which] = ScaledSquares::root(sums + 3 * which);
    return norms;
  }

 private:
  Reduction<Space, double> reduction_;
  Array<Space, double> sums_;
};

struct Extremes {
  double least;
  double greatest;
};

template <class T>
struct FindExtremes {
  const T* values;

  KOKKOS_FUNCTION void operator()(std::int64_t i, Kokkos::MinMaxScalar<double>& found) const {
    found.min_val = lesser<double>(found.min_val, values[i]);
    found.max_val = greater<double>(found.max_val, values[i]);
  }
};

template <class Space, class T>
Extremes extremes(const Space& space, std::int64_t length, const T* values) {
  Kokkos::MinMaxScalar<double> found{};
  Kokkos::parallel_reduce("sparsemark::extremes", Range<Space>(space, 0, length), FindExtremes<T>{values},
                          Kokkos::MinMax<double>(found));
  return {found.min_val, found.max_val};
}

}  // namespace sparsemark::detail
