#pragma once
// The tuned CG's passes over its vectors. Under a diagonal preconditioner, z is formed where it is used.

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
  const Scalar* z;                 ///< or r, which `precondition` turns into it
  const Scalar* inverse_diagonal;  ///< null unless the preconditioner is diagonal
  CgState<Scalar>* state;

  KOKKOS_FORCEINLINE_FUNCTION Values precondition(const At& at, Values residual) const {
    if (inverse_diagonal != nullptr) residual *= at(inverse_diagonal);
    return residual;
  }
};

/// Adds to r·r, r·z and, if there are three sums, b·b.
template <class Space, class Scalar, int Count>
struct AddProducts {
  using At = Elements<Space, Scalar>;

  const Scalar* r;
  const Scalar* z;
  const Scalar* b = nullptr;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Values* sums) const {
    sums[0] += at(r) * at(r);
    sums[1] += at(r) * at(z);
    if constexpr (Count == 3) sums[2] += at(b) * at(b);
  }
};

/// r -= α Ap. Three values a row.
template <class Space, class Scalar>
struct StepResidual {
  CgVectors<Space, Scalar> v;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Elements<Space, Scalar>& at) const {
    if (v.state->stepping) at.store(v.r, at(v.r) + at(v.ap) * -v.state->alpha);
  }
};

/// The same, adding to r·r and r·z. Three values a row, and one for Jacobi.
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

/// x += α p and p = z + β p, which share the read of p. Five values a row, and one for Jacobi.
template <class Space, class Scalar>
struct UpdateDirection {
  using At = Elements<Space, Scalar>;
  using Values = typename At::Values;

  CgVectors<Space, Scalar> v;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at) const {
    const Values p = at(v.p);
    const Values x = at(v.x) + p * v.state->alpha;
    const Values next = v.precondition(at, at(v.z)) + p * v.state->beta;
    if (!v.state->stepping) return;
    at.store(v.x, x);
    at.store(v.p, next);
  }
};

}  // namespace sparsemark::detail
