#pragma once
// The tuned CG's passes over its vectors. z = D⁻¹r is formed where it is used and never stored.

#include "kernels/cg/state.hpp"
#include "kernels/launch/elements.hpp"

namespace sparsemark::detail {

template <class Space, class Scalar>
struct CgVectors {
  using At = Elements<Space, Scalar>;
  using Values = typename At::Values;

  std::int64_t length;
  Scalar* x;
  Scalar* r;
  Scalar* p;
  Scalar* ap;
  const Scalar* inverse_diagonal;  ///< null without a preconditioner
  CgState<Scalar>* state;

  KOKKOS_FORCEINLINE_FUNCTION Values precondition(const At& at, Values residual) const {
    if (inverse_diagonal != nullptr) residual *= at(inverse_diagonal);
    return residual;
  }
};

/// r = b − Ax and p = z, given −Ax in `ap`.
template <class Space, class Scalar>
static void first_residual(const Space& space, const Reduction<Space, Scalar>& reduction,
                           const CgVectors<Space, Scalar>& v, const Scalar* b, double tolerance,
                           const CgGuard<Scalar>& guard) {
  using At = Elements<Space, Scalar>;
  using Values = typename At::Values;
  sum_elements<3>(
      space, "sparsemark::cg::start", reduction, v.length,
      KOKKOS_LAMBDA(const At& at, Values* sums) {
        const Values rhs = at(b);
        const Values r = rhs + at(v.ap);
        const Values z = v.precondition(at, r);
        at.store(v.r, r);
        at.store(v.p, z);
        sums[0] += rhs * rhs;
        sums[1] += r * r;
        sums[2] += r * z;
      },
      KOKKOS_LAMBDA(const Scalar* sums) { v.state->begin(tolerance, sums[0], sums[1], sums[2], guard); });
}

/// Ends the sum p·Ap: α = r·z / p·Ap.
template <class Scalar>
struct FindAlpha {
  CgState<Scalar>* state;

  KOKKOS_FUNCTION void operator()(const Scalar* sums) const { state->take_pap(sums[0]); }
};

/// r -= α Ap, adding to r·r and r·z. Three values a row, and one for Jacobi.
template <class Space, class Scalar>
struct UpdateResidual {
  using At = Elements<Space, Scalar>;
  using Values = typename At::Values;

  CgVectors<Space, Scalar> v;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, Values* sums) const {
    const Values r = at(v.r) + at(v.ap) * -v.state->alpha;
    const Values z = v.precondition(at, r);
    if (v.state->stepping) at.store(v.r, r);
    sums[0] += r * r;
    sums[1] += r * z;
  }
};

/// Ends those sums: β = r·z / (old r·z).
template <class Scalar>
struct FindBeta {
  CgState<Scalar>* state;

  KOKKOS_FUNCTION void operator()(const Scalar* sums) const { state->take_residual(sums[0], sums[1]); }
};

/// x += α p and p = z + β p, which share the read of p. Five values a row, and one for Jacobi.
template <class Space, class Scalar>
struct UpdateDirection {
  using At = Elements<Space, Scalar>;
  using Values = typename At::Values;

  CgVectors<Space, Scalar> v;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at) const {
    const Values p = at(v.p);
    const Values x = at(v.x) + p * v.state->alpha;
    const Values next = v.precondition(at, at(v.r)) + p * v.state->beta;
    if (!v.state->stepping) return;
    at.store(v.x, x);
    at.store(v.p, next);
  }
};

}  // namespace sparsemark::detail
