#pragma once
// Free of Kokkos, so that a CG made of another library's calls takes the same steps.

#include "kernels/krylov/stopping.hpp"

namespace sparsemark::detail {

/// The recurrences of CG's scalars. Each step takes the sums of one pass over the vectors.
template <class T>
struct CgState : StoppingRule {
  using Scalar = T;
  struct Begin {  ///< r·r, r·z and b·b
    static constexpr int sums = 3;
  };
  struct Curvature {  ///< p·Ap, for α
    static constexpr int sums = 1;
  };
  struct Residual {  ///< r·r and r·z, for β
    static constexpr int sums = 2;
  };

  Guard<Scalar> guard;
  Scalar rz = 0;
  Scalar alpha = 0;
  Scalar beta = 0;
  Scalar pp = 0;  ///< p·Mp, by its recurrence
  Scalar most_rz = 0;
  bool stepping = false;  ///< whether the vectors move in this iteration. Those queued past the end change nothing.

  SPARSEMARK_HOST_DEVICE explicit CgState(double tolerance = 0, const Guard<Scalar>& limits = {}) : guard(limits) {
    squared_tolerance = tolerance * tolerance;
  }

  SPARSEMARK_HOST_DEVICE void take(Begin /*step*/, const Scalar* sums) {
    pp = rz = sums[1];
    bb = sums[2];
    most_rz = guard.most_growth * rz;
    judge(sums[0]);
  }

  SPARSEMARK_HOST_DEVICE void take(Curvature /*step*/, const Scalar* sums) {
    const Scalar pap = sums[0];
    stop_if(!is_finite(pap), CgStatus::breakdown);
    stop_if(guard.flat_from * pp < pap && pap <= guard.flat_to * pp, CgStatus::singular);
    stop_if(pap <= 0, CgStatus::not_positive_definite);
    stepping = running();
    if (stepping) alpha = rz / pap;
  }

  SPARSEMARK_HOST_DEVICE void take(Residual /*step*/, const Scalar* sums) {
    if (!stepping) return;
    ++iterations;
    beta = sums[1] / rz;
    rz = sums[1];
    pp = rz + beta * beta * pp;
    judge(sums[0]);
    stop_if(most_rz > 0 && rz > most_rz, CgStatus::diverged);
  }
};

}  // namespace sparsemark::detail
