#pragma once
// A solve whose verdict can be trusted. A Krylov method's recurrence drifts, its sums leave the range of their type,
// and its residual may be that of a few heavy rows. So it only ever finds a correction, from the true residual scaled
// to a norm near 1, and the verdict comes from norms that are safe at any magnitude. Usually one or two corrections are
// enough.

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/preconditioners/preconditioner.hpp"
#include "kernels/vector/norm.hpp"

namespace sparsemark::detail {

/// The vectors by which an iterate is judged.
template <class Scalar>
struct IterateVectors {
  enum Which { b_plain, b_equilibrated, r_plain, r_equilibrated, r_open, solution, count };

  const Scalar* b;
  const Scalar* x;
  const Scalar* ax;
  const Scalar* weights;
  /// A row is settled if its residual would move x by less than this share. Its rounding would hide the lighter rows.
  double settled;

  KOKKOS_FORCEINLINE_FUNCTION double operator()(int which, std::int64_t i) const {
    if (which == solution) return x[i];
    const double value = which <= b_equilibrated ? b[i] : b[i] - ax[i];
    if (which == b_plain || which == r_plain) return value;
    const double step = value * weights[i];
    if (which != r_open) return step;
    const double least = settled * magnitude(x[i]);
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
  IterateVectors<Scalar> vectors;
  PowerOfTwo scale;
  Scalar* rhs;
  Scalar* correction;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    rhs[i] = static_cast<Scalar>(scale.times(vectors(IterateVectors<Scalar>::r_open, i)));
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

/// Iterative refinement round an iteration that kernels/krylov/stopping.hpp describes. That also has
/// `set_up(space, preconditioner, guard, weights)`, and its `iterate` takes a Progress.
template <class Matrix>
class Refinement {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  Refinement(const Space& space, LinearSystem<Matrix>& system)
      : system_(system),
        norms_(space),
        rhs_(zero_vector<Space, Scalar>(space, "correction_rhs", system.rows())),
        correction_(zero_vector<Space, Scalar>(space, "correction", system.rows())) {}

  /// Starts from the given x, and waits for the result. The preconditioner is null for none.
  template <class Iteration>
  CgResult solve(const Space& space, Iteration& iteration, const PreconditionerFor<Matrix>* preconditioner,
                 const Scalar* b, Scalar* x, const CgOptions& options, const Progress& progress = {}) {
    Communicator& ranks = system_.ranks();
    const std::int64_t rows = system_.rows();
    const bool safe = options.criterion == Criterion::safe;
    const Weights weights = system_.row_weights(space);
    const IterateVectors<Scalar> vectors{b, x, rhs_.data(), weights.values, safe ? 2 * epsilon : 0};
    std::optional<JacobiPreconditioner<Matrix>> jacobi;
    CgResult result;
    const auto may_equilibrate = [&] {
      return safe && system_.definite && preconditioner == nullptr && weights.least > 0 &&
             weights.least < weights.greatest;
    };
    const auto end = [&](CgStatus status) {
      space.fence();
      result.status = status;
      return result;
    };

    CgStatus last = CgStatus::converged;  // How the last correction ended.
    Judgement best;
    for (bool first = true;; first = false) {
      system_.apply(space, {1, x, 0, rhs_.data()});
      const Judgement now(norms_(space, ranks, rows, vectors), options);
      if (now.b == 0) {
        axpby(space, rows, Scalar(1), b, Scalar(0), x);
        return end(CgStatus::converged);
      }
      result.relative_residual = now.r / now.b;
      if (!std::isfinite(now.r) || !std::isfinite(now.b)) return end(CgStatus::breakdown);
      if (now.small() && now.accuracy_gap >= 1) return end(CgStatus::converged);

      const bool lost = last == CgStatus::singular || last == CgStatus::diverged || last == CgStatus::stalled;
      const bool stalled = last == CgStatus::converged && !now.improves_on(best);
      const bool light_rows_left = !first && now.textbook_gap >= 1 && !now.small();
      if ((lost || stalled || light_rows_left) && now.open > 0 && may_equilibrate()) {
        preconditioner = &jacobi.emplace(space, system_);
        result.equilibrated = true;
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
      const Split split = even_split(space, rows);
      for_each(space, "sparsemark::refine::pose_correction", split,
               PoseCorrection<Scalar>{vectors, PowerOfTwo(-exponent), rhs_.data(), correction_.data()});
      iteration.set_up(space, preconditioner, guard(weights, preconditioner != nullptr, may_equilibrate()),
                       safe ? weights : Weights());
      iteration.start(rhs_.data(), correction_.data(), std::max(reduction, epsilon));
      const Progress of_whole_solve = [&](const CgResult& own) {
        progress({own.status, result.iterations + own.iterations, own.relative_residual * result.relative_residual});
      };
      const CgResult run =
          iteration.iterate(options.max_iterations - result.iterations, progress ? of_whole_solve : Progress());
      result.iterations += run.iterations;
      last = run.status;
      if (last == CgStatus::singular || last == CgStatus::diverged || last == CgStatus::breakdown) continue;
      for_each(space, "sparsemark::refine::add_correction", split,
               AddCorrection<Scalar>{correction_.data(), PowerOfTwo(exponent), x});
    }
  }

 private:
  using Vectors = IterateVectors<Scalar>;
  using Weights = RowWeights<Scalar>;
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
  /// files hold rounded entries. Without a preconditioner only p·p is known, and the extremes of D stand in for D. If
  /// the rows can still be equilibrated, any direction that is flat beside the heaviest row is a reason to do so.
  static Guard<Scalar> guard(const Weights& weights, bool preconditioned, bool may_equilibrate) {
    if (!(weights.least > 0)) return {};
    const double heaviest = preconditioned ? 1 : 1 / weights.least;
    const double lightest = preconditioned ? 1 : 1 / weights.greatest;
    const double above = may_equilibrate ? 4096 * epsilon * heaviest : 8 * epsilon * lightest;
    const double below = std::max(std::sqrt(epsilon) * lightest, std::max(above, 8 * epsilon * heaviest));
    // r·z can grow by the condition number at most.
    return {static_cast<Scalar>(-below), static_cast<Scalar>(above), Scalar(1e12)};
  }

  LinearSystem<Matrix>& system_;

  Norms<Space, Vectors::count> norms_;
  Array<Space, Scalar> rhs_;
  Array<Space, Scalar> correction_;
};

}  // namespace sparsemark::detail
