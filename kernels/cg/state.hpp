#pragma once

#include <Kokkos_Core.hpp>
#include <cfloat>

#include "kernels/cg/solve.hpp"

namespace sparsemark::detail {

/// When CG gives up on a system that has no solution. By default it never does.
template <class Scalar>
struct CgGuard {
  /// A search direction whose p·Ap / p·Mp lies between these is a null vector. M is the preconditioner.
  Scalar flat_from = 0;
  Scalar flat_to = 0;
  Scalar most_growth = 0;  ///< of r·z since the start; 0 for any
};

/// CG's scalars. They stay on the device, where the thread that finishes a sum updates them.
template <class Scalar>
struct CgState {
  double bb;
  double threshold;  ///< on r·r
  double rr;
  std::int64_t iterations;
  Scalar rz;
  Scalar alpha;
  Scalar beta;
  Scalar pp;  ///< p·Mp, by its recurrence
  Scalar flat_from;
  Scalar flat_to;
  Scalar most_rz;
  CgStatus status;
  bool stepping;  ///< whether the vectors move in this iteration. Iterations queued past the end change nothing.

  KOKKOS_FUNCTION static bool is_finite(double value) { return value >= -DBL_MAX && value <= DBL_MAX; }

  KOKKOS_FUNCTION void begin(double tolerance, Scalar new_bb, Scalar new_rr, Scalar new_rz,
                             const CgGuard<Scalar>& guard = {}) {
    *this = {};
    bb = new_bb;
    threshold = tolerance * tolerance * new_bb;
    pp = new_rz;
    flat_from = guard.flat_from;
    flat_to = guard.flat_to;
    most_rz = guard.most_growth * new_rz;
    status = CgStatus::iteration_limit;
    judge(new_rr, new_rz);
  }

  KOKKOS_FUNCTION void take_pap(Scalar pap) {
    if (status == CgStatus::iteration_limit && !is_finite(pap)) status = CgStatus::breakdown;
    if (status == CgStatus::iteration_limit && flat_from * pp < pap && pap <= flat_to * pp) status = CgStatus::singular;
    if (status == CgStatus::iteration_limit && pap <= 0) status = CgStatus::not_positive_definite;
    stepping = status == CgStatus::iteration_limit;
    if (stepping) alpha = rz / pap;
  }

  KOKKOS_FUNCTION void take_residual(Scalar new_rr, Scalar new_rz) {
    if (!stepping) return;
    ++iterations;
    beta = new_rz / rz;
    pp = new_rz + beta * beta * pp;
    judge(new_rr, new_rz);
  }

  KOKKOS_FUNCTION void judge(Scalar new_rr, Scalar new_rz) {
    rr = new_rr;
    rz = new_rz;
    if (!is_finite(rr + bb)) {
      status = CgStatus::breakdown;
    } else if (rr <= threshold || bb == 0) {
      status = CgStatus::converged;
    } else if (most_rz > 0 && rz > most_rz) {
      status = CgStatus::diverged;
    }
  }
};

}  // namespace sparsemark::detail
