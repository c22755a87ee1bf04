#pragma once

#include <cmath>

#include "kernels/preconditioners/preconditioner.hpp"

namespace sparsemark {
namespace detail {

/// d = keep·d + step·D⁻¹(r − Az) and z += d. With no `az` it is the first step, from z = 0. Seven values a row, or
/// four.
template <class Space, class Scalar>
struct ChebyshevStep {
  using At = Elements<Space, Scalar>;

  const Scalar* inverse_diagonal;
  const Scalar* r;
  const Scalar* az;
  Scalar keep;
  Scalar step;
  Scalar* d;
  Scalar* z;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at) const {
    const auto weights = at(inverse_diagonal) * step;
    const auto change = az == nullptr ? weights * at(r) : at(d) * keep + weights * (at(r) + at(az) * Scalar(-1));
    at.store(z, az == nullptr ? change : at(z) + change);
    at.store(d, change);
  }
};

/// D^(−1/2) times values that look random, so that every row counts alike whatever its scale.
template <class Scalar>
struct PowerMethodStart {
  const Scalar* inverse_diagonal;
  std::int64_t first_row;
  Scalar* v;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    v[i] = static_cast<Scalar>(hashed_value(first_row + i) * sqrt(static_cast<double>(inverse_diagonal[i])));
  }
};

/// So many steps of the Chebyshev iteration on D⁻¹A, from z = 0 (Saad, Iterative Methods for Sparse Linear Systems,
/// algorithm 12.1). It needs products alone, so it is the same preconditioner on any number of ranks.
template <class Matrix>
class ChebyshevPreconditioner : public PreconditionerFor<Matrix> {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  ChebyshevPreconditioner(const Space& space, LinearSystem<Matrix>& system, int steps)
      : system_(system),
        steps_(steps),
        d_(zero_vector<Space, Scalar>(space, "chebyshev_change", system.rows())),
        az_(zero_vector<Space, Scalar>(space, "chebyshev_product", system.rows())) {
    if (steps < 1 || steps % 2 == 0) throw std::invalid_argument("Chebyshev takes an odd, positive number of steps");
    estimate_spectrum(space);
  }

  void apply(const Space& space, const Scalar* r, Scalar* z) const override {
    const double least = largest_ / (3 * steps_ * steps_ + 1);
    const double centre = (largest_ + least) / 2;
    const double radius = (largest_ - least) / 2;
    const auto take = [&](const Scalar* az, double keep, double step) {
      for_elements<Scalar>(space, "sparsemark::chebyshev", system_.rows(),
                           ChebyshevStep<Space, Scalar>{inverse_, r, az, Scalar(keep), Scalar(step), d_.data(), z});
    };
    take(nullptr, 0, 1 / centre);
    double rho = radius / centre;
    for (int k = 1; k < steps_; ++k) {
      const double next = 1 / (2 * centre / radius - rho);
      system_.apply(space, {1, z, 0, az_.data()});
      take(az_.data(), next * rho, 2 * next / radius);
      rho = next;
    }
  }

  void update_values(const Space& space) override { estimate_spectrum(space); }

  std::int64_t moved_bytes() const override {
    return (steps_ - 1) * system_.moved_bytes() + (7 * steps_ - 3) * system_.rows() * sizeof(Scalar);
  }

  std::int64_t flops() const override {
    return (steps_ - 1) * (2 * system_.block().entries() + 6 * system_.rows()) + 2 * system_.rows();
  }

 private:
  /// The power method approaches the largest eigenvalue from below, so a tenth is added.
  void estimate_spectrum(const Space& space) {
    inverse_ = system_.inverse_diagonal_for(space, "Chebyshev");
    Communicator& ranks = system_.ranks();
    const std::int64_t rows = system_.rows();
    for_each(space, "sparsemark::chebyshev::start", even_split(space, rows),
             PowerMethodStart<Scalar>{inverse_, system_.first_row(), d_.data()});
    const Dot<Space, Scalar> dot(space);
    largest_ = 1;  // The mean of the eigenvalues.
    for (int k = 0; k < 12; ++k) {
      system_.apply(space, {Scalar(1 / largest_), d_.data(), 0, az_.data()});
      const double before = ranks.total<double>(dot(space, d_, az_));
      multiply(space, rows, inverse_, az_.data(), d_.data());
      const double quotient = largest_ * ranks.total<double>(dot(space, d_, az_)) / before;
      if (!std::isfinite(quotient)) break;
      largest_ = std::max(largest_, quotient);
    }
    largest_ *= 1.1;
  }

  LinearSystem<Matrix>& system_;
  int steps_;
  Array<Space, Scalar> d_;
  Array<Space, Scalar> az_;
  const Scalar* inverse_ = nullptr;
  double largest_ = 1;
};

}  // namespace detail

/// A polynomial in D⁻¹A. It trades CG's sums and passes for products, which pays where sums across ranks are slow.
struct Chebyshev {
  /// Each after the first is a product. With an odd number the polynomial is positive also past the estimated spectrum.
  int steps = 3;

  template <class Matrix>
  auto operator()(const typename Matrix::Space& space, detail::LinearSystem<Matrix>& system) const {
    return std::make_unique<detail::ChebyshevPreconditioner<Matrix>>(space, system, steps);
  }
};

}  // namespace sparsemark
