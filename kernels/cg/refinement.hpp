#pragma once
// A solve whose verdict can be trusted. CG's recurrence drifts, its sums leave the range of their type, and its
// residual may be that of a few heavy rows. So CG only ever finds a correction, from the true residual scaled to a norm
// near 1, and the verdict comes from norms that are safe at any magnitude. Usually one or two corrections are enough.

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/cg/state.hpp"
#include "kernels/cg/workspace.hpp"
#include "kernels/vector/norm.hpp"

namespace sparsemark::detail {

/// The vectors by which an iterate is judged. D is the diagonal of A.
template <class Scalar>
struct Evidence {
  enum Which { b_plain, b_equilibrated, r_plain, r_equilibrated, r_open, solution, count };

  const Scalar* b;
  const Scalar* x;
  const Scalar* ax;
  const Scalar* inverse_diagonal;
  /// A row is settled if its residual would move x by less than this share. Its rounding would hide the lighter rows.
  double settled;

  KOKKOS_FORCEINLINE_FUNCTION double operator()(int which, std::int64_t i) const {
    if (which == solution) return x[i];
    const double value = which <= b_equilibrated ? b[i] : b[i] - ax[i];
    if (which == b_plain || which == r_plain) return value;
    const double step = value * inverse_diagonal[i];
    if (which != r_open) return step;
    const double least = settled * (x[i] < 0 ? -x[i] : x[i]);
    return step != 0 && -least < step && step < least ? 0 : value;
  }
};

/// 2^exponent as two factors, since a double may not hold it.
struct PowerOfTwo {
  explicit PowerOfTwo(int exponent)
      : first(std::ldexp(1.0, exponent / 2)), second(std::ldexp(1.0, exponent - exponent / 2)) {}

  KOKKOS_FORCEINLINE_FUNCTION double times(double value) const { return value * first * second; }

  double first;
  double second;
};

template <class Scalar>
struct PoseCorrection {
  Evidence<Scalar> evidence;
  PowerOfTwo scale;
  Scalar* rhs;
  Scalar* correction;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    rhs[i] = static_cast<Scalar>(scale.times(evidence(Evidence<Scalar>::r_open, i)));
    correction[i] = 0;
  }
};

template <class Scalar>
struct AddCorrection {
  const Scalar* correction;
  PowerOfTwo scale;
  Scalar* x;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    x[i] = static_cast<Scalar>(x[i] + scale.times(correction[i]));
  }
};

/// Iterative refinement around an iteration that kernels/cg/solve.hpp describes, and that also has `multiply(x, y)`
/// and `set_up(inverse_diagonal, guard)`. On several ranks, each passes its own rows.
template <class Space, class Scalar>
class Refinement {
 public:
  template <class Matrix>
  Refinement(const Space& space, const Matrix& a, Preconditioner preconditioner)
      : rows_(a.rows),
        preconditioner_(preconditioner),
        norms_(space),
        inverse_diagonal_(zero_vector<Space, Scalar>(space, "row_weights", rows_)),
        rhs_(zero_vector<Space, Scalar>(space, "correction_rhs", rows_)),
        correction_(zero_vector<Space, Scalar>(space, "correction", rows_)) {
    update_values(space, a);
  }

  template <class Matrix>
  void update_values(const Space& space, const Matrix& a) {
    invert_positive_diagonal(space, a, inverse_diagonal_.data());
    own_weights_ = extremes(space, rows_, inverse_diagonal_.data());
  }

  template <class Iteration>
  CgResult solve(const Space& space, Communicator& ranks, Iteration& iteration, const Scalar* b, Scalar* x,
                 const CgOptions& options) const {
    const bool safe = options.criterion == Criterion::safe;
    const Evidence<Scalar> evidence{b, x, rhs_.data(), inverse_diagonal_.data(), safe ? 2 * epsilon : 0};
    const Weights weights{-ranks.largest(-own_weights_.least), ranks.largest(own_weights_.greatest)};
    bool jacobi = preconditioner_ == Preconditioner::jacobi;
    CgResult result;
    const auto may_equilibrate = [&] {
      return safe && !jacobi && weights.least > 0 && weights.least < weights.greatest;
    };
    const auto end = [&](CgStatus status) {
      result.status = status;
      return result;
    };

    CgStatus last = CgStatus::converged;  // How the last correction ended.
    Judgement best;
    for (bool first = true;; first = false) {
      iteration.multiply(x, rhs_.data());
      const Judgement now(norms_(space, ranks, rows_, evidence), options);
      if (now.b == 0) {
        axpby(space, rows_, Scalar(1), b, Scalar(0), x);
        return end(CgStatus::converged);
      }
      result.relative_residual = now.r / now.b;
      if (!std::isfinite(now.r) || !std::isfinite(now.b)) return end(CgStatus::breakdown);
      if (now.small() && now.accuracy_gap >= 1) return end(CgStatus::converged);

      const bool lost = last == CgStatus::singular || last == CgStatus::diverged;
      const bool stalled = last == CgStatus::converged && !now.improves_on(best);
      const bool light_rows_left = !first && now.textbook_gap >= 1 && !now.small();
      if ((lost || stalled || light_rows_left) && now.open > 0 && may_equilibrate()) {
        jacobi = result.equilibrated = true;
      } else if (lost || stalled) {
        return end(now.small() ? CgStatus::converged : lost ? last : now.cause_of_stall());
      } else if (last != CgStatus::converged) {
        return end(last);
      }
      if (result.iterations >= options.max_iterations) return end(CgStatus::iteration_limit);
      best.keep_least(now);

      // A guess says nothing of the solution's size. A later correction aims past its target, so as to be the last.
      const double gap = std::min(now.textbook_gap, now.equilibrated_gap);
      const double reduction = first && gap < 1 ? gap : std::min({gap, now.accuracy_gap, 0.5}) / 2;
      const int exponent = std::ilogb(now.open);
      const Split split = even_split(space, rows_);
      for_each(space, "sparsemark::cg::pose_correction", split,
               PoseCorrection<Scalar>{evidence, PowerOfTwo(-exponent), rhs_.data(), correction_.data()});
      iteration.set_up(jacobi ? inverse_diagonal_.data() : nullptr, guard(weights, jacobi, may_equilibrate()));
      iteration.start(rhs_.data(), correction_.data(), std::max(reduction, epsilon));
      const CgResult run = iteration.iterate(options.max_iterations - result.iterations);
      result.iterations += run.iterations;
      last = run.status;
      if (last == CgStatus::singular || last == CgStatus::diverged || last == CgStatus::breakdown) continue;
      for_each(space, "sparsemark::cg::add_correction", split,
               AddCorrection<Scalar>{correction_.data(), PowerOfTwo(exponent), x});
    }
  }

 private:
  using Vectors = Evidence<Scalar>;
  using Weights = Extremes;  ///< of the inverse diagonal
  static constexpr double epsilon = std::numeric_limits<Scalar>::epsilon();
  static constexpr double infinity = std::numeric_limits<double>::infinity();

  /// A gap is the factor by which a residual must still be multiplied. One of 1 or more is met.
  struct Judgement {
    Judgement() = default;
    Judgement(const std::array<double, Vectors::count>& norms, const CgOptions& options)
        : b(norms[Vectors::b_plain]),
          r(norms[Vectors::r_plain]),
          open(norms[Vectors::r_open]),
          equilibrated(norms[Vectors::r_equilibrated]),
          b_over_x(norms[Vectors::b_equilibrated] / norms[Vectors::solution]),
          textbook_gap(r == 0 ? infinity : options.tolerance * (b / r)) {
      if (options.criterion != Criterion::safe || equilibrated == 0) return;
      equilibrated_gap = options.tolerance * (norms[Vectors::b_equilibrated] / equilibrated);
      accuracy_gap = std::max(options.tolerance / 100, 16 * epsilon) * (norms[Vectors::solution] / equilibrated);
    }

    bool small() const { return textbook_gap >= 1 && equilibrated_gap >= 1; }
    bool improves_on(const Judgement& best) const {
      return open > 0 && (open < best.open / 2 || equilibrated < best.equilibrated / 2);
    }
    void keep_least(const Judgement& other) {
      open = std::min(open, other.open);
      equilibrated = std::min(equilibrated, other.equilibrated);
    }
    /// An x so much longer than D⁻¹b is all but a null vector.
    CgStatus cause_of_stall() const {
      return b_over_x > 0 && b_over_x < std::pow(epsilon, 2.0 / 3) ? CgStatus::singular : CgStatus::stagnated;
    }

    double b = 0;
    double r = 0;
    double open = infinity;
    double equilibrated = infinity;
    double b_over_x = 0;
    double textbook_gap = 0;
    double equilibrated_gap = infinity;
    double accuracy_gap = infinity;
  };

  /// A curvature p·Ap / p·Dp within rounding of zero shows a singular matrix. A little below zero it does too, since
  /// files hold rounded entries. Without Jacobi only p·p is known, and the extremes of D stand in for D. If the rows
  /// can still be equilibrated, any direction that is flat beside the heaviest row is a reason to do so.
  static CgGuard<Scalar> guard(const Weights& weights, bool jacobi, bool may_equilibrate) {
    if (!(weights.least > 0)) return {};
    const double heaviest = jacobi ? 1 : 1 / weights.least;
    const double lightest = jacobi ? 1 : 1 / weights.greatest;
    const double above = may_equilibrate ? 4096 * epsilon * heaviest : 8 * epsilon * lightest;
    const double below = std::max(std::sqrt(epsilon) * lightest, std::max(above, 8 * epsilon * heaviest));
    // r·z can grow by the condition number at most.
    return {static_cast<Scalar>(-below), static_cast<Scalar>(above), Scalar(1e12)};
  }

  std::int64_t rows_;
  Preconditioner preconditioner_;
  Norms<Space, Vectors::count> norms_;
  Array<Space, Scalar> inverse_diagonal_;  ///< 0 where the diagonal is not positive
  Array<Space, Scalar> rhs_;
  Array<Space, Scalar> correction_;
  Weights own_weights_{};
};

}  // namespace sparsemark::detail
