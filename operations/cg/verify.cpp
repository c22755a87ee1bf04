#include "operations/cg/verify.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "matrices/errors.hpp"

namespace sparsemark::detail {
namespace {

template <class Element>
HostArray<double> each(std::int64_t length, const Element& element) {
  HostArray<double> values(length);
#pragma omp parallel for
  for (std::int64_t i = 0; i < length; ++i) values[i] = element(i);
  return values;
}

HostArray<double> error_of(const KnownSystem& system, const HostArray<double>& x) {
  return each(system.a.rows, [&](std::int64_t i) { return system.solution[i] - x[i]; });
}

/// Every diagonal entry must be present.
HostArray<double> inverse_diagonal(const HostMatrix& a) {
  return each(a.rows, [&](std::int64_t row) {
    const auto* const columns = a.columns.data();
    return 1 / a.values[std::lower_bound(columns + a.offsets[row], columns + a.offsets[row + 1], row) - columns];
  });
}

double root(long double square) { return static_cast<double>(std::sqrt(std::abs(square))); }

}  // namespace

KnownSystem::KnownSystem(const HostMatrix& matrix) : KnownSystem(matrix, random_vector(matrix.rows, 1)) {}

KnownSystem::KnownSystem(const HostMatrix& matrix, HostArray<double> x, Distribution among)
    : a(matrix), distribution(std::move(among)), solution(std::move(x)), b(times(solution)) {}

CgReference::CgReference(const KnownSystem& system, Preconditioner preconditioner, std::int64_t most_iterations,
                         double tolerance, const Precision& precision)
    : system_(system), precision_(precision) {
  const std::int64_t n = system.a.rows;
  const HostArray<double> scale =
      preconditioner == Preconditioner::jacobi ? inverse_diagonal(system.a) : each(n, [](std::int64_t) { return 1.0; });
  HostArray<double> error = system.solution;
  HostArray<double> r = system.b;  // A·error throughout
  HostArray<double> p = each(n, [&](std::int64_t i) { return scale[i] * r[i]; });
  long double rz = system.dot(r, p);
  const double noise = std::max(1e-10, 1000 * precision.epsilon);
  const long double converged = noise * noise * system.dot(r, r);
  const long double enough = tolerance * tolerance * system.dot(r, r);
  errors_.push_back(root(system.dot(error, r)));
  const auto note_sum = [&](long double sum) {
    sums_in_range_ = sums_in_range_ && sum < precision.largest / 2 && sum * precision.epsilon > n * precision.underflow;
  };
  note_sum(system.dot(r, r));

  while (iterations() < most_iterations) {
    const HostArray<double> ap = system.times(p);
    const long double pap = system.dot(p, ap);
    if (!(pap > 0)) throw UnsupportedInput("CG needs a positive definite matrix, but a search direction has p·Ap <= 0");
    note_sum(pap);
    note_sum(rz);
    const auto alpha = static_cast<double>(rz / pap);
    long double rr = 0;
    long double next_rz = 0;
#pragma omp parallel for reduction(+ : rr, next_rz)
    for (std::int64_t i = 0; i < n; ++i) {
      error[i] -= alpha * p[i];
      r[i] -= alpha * ap[i];
      rr += static_cast<long double>(r[i]) * r[i];
      next_rz += static_cast<long double>(r[i]) * r[i] * scale[i];
    }
    rr = system.total(rr);
    next_rz = system.total(next_rz);
    if (rr > converged) note_sum(rr);
    if (rr > converged || iterations() == 0) errors_.push_back(root(system.dot(error, r)));
    if (rr <= converged || rr <= enough) break;
    const auto beta = static_cast<double>(next_rz / rz);
    rz = next_rz;
#pragma omp parallel for
    for (std::int64_t i = 0; i < n; ++i) p[i] = scale[i] * r[i] + beta * p[i];
  }
}

void CgReference::require_sums_in_range() const {
  if (!sums_in_range_) throw UnsupportedInput(fmt::format("CG's sums leave the range of {}", precision_.name));
}

Verdict CgReference::check(const CgResult& reported, const HostArray<double>& x) const {
  Verdict verdict = judge(reported, x);
  if (!verdict.problem.empty()) require_sums_in_range();
  return verdict;
}

Verdict CgReference::judge(const CgResult& reported, const HostArray<double>& x) const {
  if (reported.iterations != iterations()) {
    return {0,
            fmt::format("took {} iterations of {}: {}", reported.iterations, iterations(), to_string(reported.status))};
  }
  const HostArray<double> error = error_of(system_, x);
  const HostArray<double> r = system_.times(error);

  // The terms in ε matter in float alone. A sum of n squares may be off by n·ε/2, and its root by half of that.
  const double relative = std::max(1e-6, (system_.a.rows + 4.0) * precision_.epsilon / 4);
  const double absolute = std::max(1e-11, 100 * precision_.epsilon);
  const double residual = root(system_.dot(r, r) / system_.dot(system_.b, system_.b));
  const double drift = std::abs(residual - reported.relative_residual) / (relative * residual + absolute);
  if (!(drift <= 1)) {
    return {0, fmt::format("reports a residual of {:.6e} but has {:.6e}", reported.relative_residual, residual)};
  }
  // On an ill-conditioned matrix, rounding can hold a right solver back by an iteration in five.
  const double allowed =
      (1 + std::max(1e-3, relative)) * errors_[iterations() - iterations() / 5] + absolute * errors_[0];
  const double distance = root(system_.dot(error, r));
  if (!(distance <= allowed)) {
    return {0, fmt::format("is {:.3e} from the solution after {} iterations, where CG is {:.3e} from it", distance,
                           iterations(), errors_.back())};
  }
  return {drift, ""};
}

namespace {

/// The relative residual that rounding alone can give the solution.
double rounding_floor(const KnownSystem& system, const Precision& precision) {
  const HostArray<double> bound = expected_product(system.a, 1, system.solution, 0, {}, precision).bound;
  return static_cast<double>(std::sqrt(exact_dot(bound, bound) / exact_dot(system.b, system.b)));
}

}  // namespace

Verdict check_solve(const KnownSystem& system, Preconditioner preconditioner, const CgOptions& options,
                    const CgResult& reported, const HostArray<double>& x, const Precision& precision) {
  const double residual = relative_residual(system.a, system.b, x);
  const bool claimed = reported.status == CgStatus::converged;
  if (claimed && meets_tolerance(residual, options.tolerance)) return {std::min(1.0, residual / options.tolerance), ""};

  if (residual <= options.tolerance + rounding_floor(system, precision)) {
    throw UnsupportedInput(fmt::format("rounding in {} keeps the residual at {:.2e}, above {:g}", precision.name,
                                       residual, options.tolerance));
  }
  if (reported.status != CgStatus::iteration_limit) {
    CgReference(system, preconditioner, 2 * reported.iterations + 10, options.tolerance, precision)
        .require_sums_in_range();
  }
  if (claimed)
    return {0, fmt::format("reports convergence to {:g} but has a residual of {:.3e}", options.tolerance, residual)};
  throw std::runtime_error(fmt::format(
      "no convergence to {:g}: CG {}, with a residual of {:.2e} after {} of at most {} iterations", options.tolerance,
      to_string(reported.status), residual, reported.iterations, options.max_iterations));
}

}  // namespace sparsemark::detail
