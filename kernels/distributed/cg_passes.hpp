#pragma once
// The distributed CG's passes over a rank's vectors. The host has added the ranks' sums, so α and β come by value.
// Values a row are counted without Jacobi.

#include "kernels/cg/passes.hpp"

namespace sparsemark::detail {

template <class Space>
struct RankVectors : CgVectors<Space, double> {
  double* az;  ///< for the single reduction alone
};

/// r = b − Ax and p = z, given Ax in `ap`, adding to r·r, r·z and b·b.
template <class Space>
struct StartOnRank {
  using At = Elements<Space, double>;
  using Values = typename At::Values;

  RankVectors<Space> v;
  const double* b;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, Values* sums) const {
    const Values rhs = at(b);
    const Values r = rhs + at(v.ap) * -1.0;
    const Values z = v.precondition(at, r);
    at.store(v.r, r);
    at.store(v.p, z);
    sums[0] += r * r;
    sums[1] += r * z;
    sums[2] += rhs * rhs;
  }
};

/// r -= α Ap, adding to r·r and r·z. Three values a row.
template <class Space>
struct ResidualOnRank {
  using At = Elements<Space, double>;
  using Values = typename At::Values;

  RankVectors<Space> v;
  double alpha;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, Values* sums) const {
    const Values r = at(v.r) + at(v.ap) * -alpha;
    sums[0] += r * r;
    sums[1] += r * v.precondition(at, r);
    at.store(v.r, r);
  }
};

/// x += α p and p = z + β p. Five values a row.
template <class Space>
struct DirectionOnRank {
  using At = Elements<Space, double>;
  using Values = typename At::Values;

  RankVectors<Space> v;
  double alpha;
  double beta;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at) const {
    const Values p = at(v.p);
    const Values x = at(v.x) + p * alpha;
    const Values next = v.precondition(at, at(v.r)) + p * beta;
    at.store(v.x, x);
    at.store(v.p, next);
  }
};

/// p = r + β p, Ap = Ar + β Ap, x += α p and r -= α Ap, adding to r·r. Nine values a row.
template <class Space>
struct WholeStepOnRank {
  using At = Elements<Space, double>;
  using Values = typename At::Values;

  RankVectors<Space> v;
  double alpha;
  double beta;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, Values* sums) const {
    const Values old_r = at(v.r);
    const Values p = old_r + at(v.p) * beta;
    const Values ap = at(v.az) + at(v.ap) * beta;
    const Values x = at(v.x) + p * alpha;
    const Values r = old_r + ap * -alpha;
    at.store(v.p, p);
    at.store(v.ap, ap);
    at.store(v.x, x);
    at.store(v.r, r);
    sums[0] += r * r;
  }
};

}  // namespace sparsemark::detail
