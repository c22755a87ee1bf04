#pragma once

#include <vector>

#include "harness/verify.hpp"
#include "kernels/krylov/stopping.hpp"

namespace sparsemark::detail {

/// For a system of which each rank holds some rows. Both calls communicate.
struct Distribution {
  /// The vector that this rank's rows multiply, from each rank's own elements.
  std::function<HostArray<double>(const HostArray<double>&)> whole;
  std::function<long double(long double)> total;
};

/// A system with a known solution, by default a random one.
struct KnownSystem {
  explicit KnownSystem(const HostMatrix& matrix);
  KnownSystem(const HostMatrix& matrix, HostArray<double> x, Distribution among = {});

  HostArray<double> times(const HostArray<double>& x) const {
    return distribution.whole ? host_product(a, distribution.whole(x)) : host_product(a, x);
  }
  long double total(long double own) const { return distribution.total ? distribution.total(own) : own; }
  long double dot(const HostArray<double>& x, const HostArray<double>& y) const { return total(exact_dot(x, y)); }

  const HostMatrix& a;
  Distribution distribution;  ///< empty on one process; with it, CgReference takes no preconditioner
  HostArray<double> solution;
  HostArray<double> b;
};

/// The first iterations of CG from x = 0, on the host with sums in long double, against which a solver is checked.
class CgReference {
 public:
  /// Stops before the residual falls below 1e-10 or 1000 ε, since iterations on rounding noise are not typical work.
  /// With a `tolerance` above that, it stops once the residual is below it.
  /// Throws UnsupportedInput if the matrix turns out not to be positive definite.
  CgReference(const KnownSystem& system, Preconditioner preconditioner, std::int64_t most_iterations,
              double tolerance = 0, const Precision& precision = {});

  /// At least 1.
  std::int64_t iterations() const { return static_cast<std::int64_t>(errors_.size()) - 1; }

  /// Checks a solver that was asked for `iterations()`: that it took them, that the residual it reports is that of
  /// its x, and that x is as near the solution as CG should have brought it.
  Verdict check(const CgResult& reported, const HostArray<double>& x) const;

  /// Throws UnsupportedInput if CG's sums overflow or underflow in the precision. `check` calls it before it blames a
  /// solver.
  void require_sums_in_range() const;

 private:
  Verdict judge(const CgResult& reported, const HostArray<double>& x) const;

  const KnownSystem& system_;
  Precision precision_;
  bool sums_in_range_ = true;
  std::vector<double> errors_;  ///< ‖x − solution‖ in the A-norm, from iteration 0 on
};

/// Whether a residual recomputed on the host meets a tolerance that the solver tested in its own arithmetic.
inline bool meets_tolerance(double residual, double tolerance) { return residual <= 1.01 * tolerance; }

/// Checks a whole solve by the true residual of its x. It is wrong if it claims a convergence that x does not have.
/// Throws UnsupportedInput if the system is to blame: rounding bars the tolerance, or the host's CG finds the
/// matrix indefinite or its sums out of range. Throws std::runtime_error if the solver gave up for any other reason.
Verdict check_solve(const KnownSystem& system, Preconditioner preconditioner, const CgOptions& options,
                    const CgResult& reported, const HostArray<double>& x, const Precision& precision);

}  // namespace sparsemark::detail
