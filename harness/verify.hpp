#pragma once
// References in long double on the host, and the bounds within which a right result must lie.

#include <cstdint>
#include <vector>

#include "harness/case.hpp"
#include "harness/precision.hpp"
#include "matrices/host_matrix.hpp"
#include "matrices/support/hash.hpp"

namespace sparsemark::detail {

/// Of either sign and between 0.5 and 1.5 in size, so that no term is small enough to be lost unnoticed.
inline double random_value(std::uint64_t seed, std::int64_t place) {
  const std::uint64_t bits = mix_bits(mix_bits(seed) + place * golden_step);
  const double size = 0.5 + static_cast<double>(static_cast<std::int64_t>(bits >> 11)) * 0x1p-53;
  return size * (static_cast<int>(bits & 1) * 2 - 1);
}

/// Such values, from place `first` on.
HostArray<double> random_vector(std::int64_t length, std::uint64_t seed, std::int64_t first = 0);

HostArray<double> ones(std::int64_t length);

/// The right value of each element, and how far rounding in any order can take a result from it.
struct Expected {
  HostArray<double> value;
  HostArray<double> bound;
};

/// αAx + βy. Each row is summed serially; its bound is (length + 4)·ε·(|α||A||x| + |βy|). With β = 0, y is not read.
/// Throws UnsupportedInput if a row could overflow.
Expected expected_product(const HostMatrix& a, double alpha, const HostArray<double>& x, double beta,
                          const HostArray<double>& y, const Precision& precision = {});

Expected expected_axpy(double alpha, const HostArray<double>& x, const HostArray<double>& y,
                       const Precision& precision = {});

/// One element. The bound is √n·ε·|x|·|y|, since the worst case of n·ε would pass a sum that has lost an element.
/// In float even that would pass anything, so it is 4·ε·|x|·|y|. That needs random signs, which keep partial sums
/// small.
Expected expected_dot(const HostArray<double>& x, const HostArray<double>& y, const Precision& precision = {});

/// Names the first element out of bounds, counting from 1. A NaN is always out of bounds.
Verdict compare(const HostArray<double>& found, const Expected& expected);

/// Where element i of vector v lies in an array of several vectors.
struct Strides {
  std::int64_t element;
  std::int64_t vector;
};

/// Holds `found` against αAX + βY as `expected_product` and `compare` would, for so many vectors in one pass. Y is
/// `random_vector` of `y_seed`.
Verdict compare_products(const HostMatrix& a, int vectors, double alpha, const HostArray<double>& x, Strides in_x,
                         double beta, std::uint64_t y_seed, const HostArray<double>& found, Strides in_y);

/// The first verdict with a problem, or else the one with the larger error.
Verdict worse(const Verdict& first, const Verdict& second);

long double exact_dot(const HostArray<double>& x, const HostArray<double>& y);

/// Ax
HostArray<double> host_product(const HostMatrix& a, const HostArray<double>& x);

/// ‖b − Ax‖₂²
long double squared_residual(const HostMatrix& a, const HostArray<double>& b, const HostArray<double>& x);

/// ‖b − Ax‖₂ / ‖b‖₂, or ‖Ax‖₂ if b is zero.
double relative_residual(const HostMatrix& a, const HostArray<double>& b, const HostArray<double>& x);

}  // namespace sparsemark::detail
