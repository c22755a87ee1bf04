#pragma once
// What a solve is asked and what it answers, and the rule by which every iteration stops.
// Free of Kokkos, so that a solver made of another library's calls can use it too.

#include <cfloat>
#include <cmath>
#include <cstdint>
#include <functional>
#include <string>
#include "kernels/portability/host_device.hpp"

namespace sparsemark {

/// The two preconditioners that need no options, and that every variant of a benchmark is given.
enum class Preconditioner { none, jacobi };

/// When a solve has converged. r is b − Ax, and D is the diagonal of A. For BiCGStab and GMRES, D holds the largest
/// magnitude in each row.
enum class Criterion {
  /// The textbook's test; the same with the rows equilibrated, ‖D⁻¹r‖ ≤ tolerance·‖D⁻¹b‖; and, as far as
  /// rounding allows, ‖D⁻¹r‖ ≤ tolerance·‖x‖ / 100. The relative error is then at most tolerance / 100 times the
  /// condition number of D⁻¹A.
  safe,
  /// ‖r‖ ≤ tolerance·‖b‖ alone, which a few heavy rows can meet with all the others unsolved.
  textbook,
};

struct CgOptions {
  double tolerance = 1e-6;
  std::int64_t max_iterations = 100000;
  Criterion criterion = Criterion::safe;
};

enum class CgStatus {
  converged,
  iteration_limit,
  not_positive_definite,  ///< a search direction had p·Ap ≤ 0
  breakdown,              ///< a sum was infinite or NaN
  stagnated,              ///< rounding keeps the true residual above the tolerance
  singular,               ///< a search direction was a null vector of A, to working precision
  diverged,               ///< the residual grew a millionfold
  stalled,                ///< BiCGStab or GMRES makes no more progress
};

struct CgResult {
  CgStatus status = CgStatus::iteration_limit;
  std::int64_t iterations = 0;
  double relative_residual = 0;  ///< ‖b − Ax‖₂ / ‖b‖₂, recomputed from x; 0 if b is zero
  bool equilibrated = false;     ///< no preconditioner was named, but the safe criterion needed Jacobi's
};

/// Is told, from time to time, the iterations so far and an estimate of the relative residual.
using Progress = std::function<void(const CgResult&)>;

inline const char* to_string(CgStatus status) {
  switch (status) {
    case CgStatus::converged:
      return "converged";
    case CgStatus::iteration_limit:
      return "reached the iteration limit";
    case CgStatus::not_positive_definite:
      return "stopped: the matrix is not positive definite (a search direction has p·Ap <= 0)";
    case CgStatus::breakdown:
      return "broke down: a sum is infinite or NaN";
    case CgStatus::singular:
      return "stopped: the matrix is singular, and b is inconsistent: at least a little of it lies outside the range";
    case CgStatus::diverged:
      return "stopped: it is diverging; the residual grows, as it does when the matrix is singular and b is "
             "inconsistent";
    case CgStatus::stalled:
      return "stopped: it makes no progress; the matrix may be singular, or need a stronger preconditioner";
    case CgStatus::stagnated:
      break;
  }
  return "stagnated: rounding keeps the true residual above the tolerance";
}

enum class Krylov { automatic, cg, bicgstab, gmres };

inline const char* to_string(Krylov method) {
  constexpr const char* names[] = {"auto", "cg", "bicgstab", "gmres"};
  return names[static_cast<int>(method)];
}

/// A method with a preconditioner, as a Solver tried them.
struct Attempt {
  Krylov method;
  std::string preconditioner;
  std::string reason;
  std::int64_t most_iterations = 0;  ///< if it is only a trial; otherwise 0
  CgResult result{};
};

namespace detail {

/// An iteration's progress, by the residual of its recurrence. It lives wherever the method keeps its scalars.
struct StoppingRule {
  double bb = 0;
  double rr = 0;
  double squared_tolerance = 0;
  std::int64_t iterations = 0;
  CgStatus status = CgStatus::iteration_limit;

  SPARSEMARK_HOST_DEVICE static bool is_finite(double value) { return value >= -DBL_MAX && value <= DBL_MAX; }
  SPARSEMARK_HOST_DEVICE bool running() const { return status == CgStatus::iteration_limit; }

  /// The first cause counts.
  SPARSEMARK_HOST_DEVICE void stop_if(bool condition, CgStatus cause) {
    if (condition && running()) status = cause;
  }

  SPARSEMARK_HOST_DEVICE void judge(double new_rr) {
    rr = new_rr;
    stop_if(!is_finite(rr + bb), CgStatus::breakdown);
    stop_if(rr <= squared_tolerance * bb || bb == 0, CgStatus::converged);
  }

  CgResult report() const { return {status, iterations, bb == 0 ? 0 : std::sqrt(rr / bb)}; }
};

/// When an iteration gives up on a system that has no solution. By default it never does.
template <class Scalar>
struct Guard {
  /// A search direction whose p·Ap / p·Mp lies between these is a null vector. M is the preconditioner.
  Scalar flat_from = 0;
  Scalar flat_to = 0;
  Scalar most_growth = 0;  ///< of r·z since the start; 0 for any
};

/// Runs an iteration to the textbook criterion, as the benchmarks do on every side; they check the answer on the host.
/// It offers two calls, which report `iteration_limit` while there is more to do:
/// - `start(b, x, tolerance)` begins at the given x and reports its true residual. If b is zero it zeroes x.
/// - `iterate(count)` takes at most that many steps, and reports the steps since `start` and the recurrence's residual.
///
/// The recurrence drifts from b − Ax, so convergence is confirmed by starting again, which goes on if it was early.
template <class Iteration, class Scalar>
CgResult solve_with(Iteration& iteration, const Scalar* b, Scalar* x, const CgOptions& options) {
  CgResult result = iteration.start(b, x, options.tolerance);
  while (result.status == CgStatus::iteration_limit && result.iterations < options.max_iterations) {
    const CgResult run = iteration.iterate(options.max_iterations - result.iterations);
    const CgResult truth = iteration.start(b, x, options.tolerance);
    const bool restarted_in_vain = result.iterations > 0 && truth.relative_residual > result.relative_residual / 2;
    result = {truth.status, result.iterations + run.iterations, truth.relative_residual};
    if (truth.status != CgStatus::iteration_limit) break;
    if (run.status != CgStatus::converged) {
      result.status = run.status;
    } else if (restarted_in_vain) {
      result.status = CgStatus::stagnated;
    }
  }
  return result;
}

}  // namespace detail
}  // namespace sparsemark
