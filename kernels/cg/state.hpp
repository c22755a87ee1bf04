#pragma once

#include <Kokkos_Core.hpp>
#include <cfloat>

#include "kernels/cg/solve.hpp"

namespace sparsemark::detail {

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
  CgStatus status;
  bool stepping;  ///< whether the vectors move in this iteration. Iterations queued past the end change nothing.

  KOKKOS_FUNCTION static bool is_finite(double value) { return value >= -DBL_MAX && value <= DBL_MAX; }

  KOKKOS_FUNCTION void begin(double tolerance, Scalar new_bb, Scalar new_rr, Scalar new_rz) {
    *this = {new_bb, tolerance * tolerance * new_bb, 0, 0, 0, 0, 0, CgStatus::iteration_limit, false};
    judge(new_rr, new_rz);
  }

  KOKKOS_FUNCTION void take_pap(Scalar pap) {
    if (status == CgStatus::iteration_limit && !is_finite(pap)) status = CgStatus::breakdown;
    if (status == CgStatus::iteration_limit && pap <= 0) status = CgStatus::not_positive_definite;
    stepping = status == CgStatus::iteration_limit;
    if (stepping) alpha = rz / pap;
  }

  KOKKOS_FUNCTION void take_residual(Scalar new_rr, Scalar new_rz) {
    if (!stepping) return;
    ++iterations;
    beta = new_rz / rz;
    judge(new_rr, new_rz);
  }

  KOKKOS_FUNCTION void judge(Scalar new_rr, Scalar new_rz) {
    rr = new_rr;
    rz = new_rz;
    if (!is_finite(rr + bb)) {
      status = CgStatus::breakdown;
    } else if (rr <= threshold || bb == 0) {
      status = CgStatus::converged;
    }
  }
};

}  // namespace sparsemark::detail
