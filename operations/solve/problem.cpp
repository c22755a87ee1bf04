#include "operations/solve/problem.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "matrices/describe.hpp"
#include "matrices/errors.hpp"
#include "operations/cg/verify.hpp"
#include "operations/solve/system.hpp"
#include "operations/solve/verify.hpp"

namespace sparsemark::detail {
namespace {

PosedSystem pose(HostMatrix a, const std::string& spec, const std::string& rhs, double tolerance) {
  if (a.rows != a.cols || a.entries() == 0) throw UnsupportedInput("a solver needs a square matrix with entries");
  HostArray<double> b = rhs.empty() ? ones(a.rows) : given_right_hand_side(rhs, spec, a.rows);
  PosedSystem system{std::move(a), std::move(b), tolerance};
  system.definite = why_not_positive_definite(system.host).empty();
  return system;
}

/// Only the automatic choice is at fault if it does not converge.
Verdict check(const PosedSystem& system, const TimedSolve& timed, const HostArray<double>& x, bool must_converge) {
  Communicator alone;
  const auto [plain, equilibrated] = true_residuals(alone, system.host, 0, system.definite, system.host_b, x);
  const CgResult& result = timed.result;
  if (result.status != CgStatus::converged) {
    const std::string cause =
        fmt::format("no convergence to {:g}: it {}, with a residual of {:.2e} after {} iterations", system.tolerance,
                    to_string(result.status), plain, result.iterations);
    const bool of_the_system = result.status == CgStatus::singular || result.status == CgStatus::diverged ||
                               result.status == CgStatus::stagnated;
    if (must_converge && !of_the_system) throw std::runtime_error(cause);
    throw UnsupportedInput(cause);
  }
  if (!meets_tolerance(plain, system.tolerance)) {
    return {0, fmt::format("reports convergence to {:g} but has a residual of {:.3e}", system.tolerance, plain)};
  }
  if (!meets_tolerance(equilibrated, system.tolerance)) {
    throw UnsupportedInput(fmt::format(
        "its answer misses the safe criterion: with the rows equilibrated, the residual is {:.2e}", equilibrated));
  }
  return {std::min(1.0, plain / system.tolerance), ""};
}

double median_of(const std::vector<TimedSolve>& solves, double TimedSolve::*member) {
  std::vector<double> values(solves.size());
  std::transform(solves.begin(), solves.end(), values.begin(), [&](const TimedSolve& one) { return one.*member; });
  std::sort(values.begin(), values.end());
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

/// From the end of the set-up, in at most 64 points.
Series residual_over_time(const TimedSolve& timed) {
  std::vector<double> seconds{timed.setup_seconds};
  std::vector<double> residuals{1};
  const std::size_t stride = timed.seconds.size() / 62 + 1;
  for (std::size_t i = stride - 1; i + 1 < timed.seconds.size(); i += stride) {
    if (!std::isfinite(timed.residuals[i])) continue;
    seconds.push_back(timed.seconds[i]);
    residuals.push_back(timed.residuals[i]);
  }
  seconds.push_back(timed.setup_seconds + timed.solve_seconds);
  residuals.push_back(timed.result.relative_residual);
  return {{"elapsed_seconds", seconds}, {"residual", residuals}};
}

}  // namespace

TimeToSolution::TimeToSolution(HostMatrix matrix, const std::string& spec, const std::string& rhs, double tolerance)
    : system(pose(std::move(matrix), spec, rhs, tolerance)) {}

Prepared TimeToSolution::prepare(const Variant<SolveOperation>& variant, int samples) const {
  const std::shared_ptr<SolveOperation> solver = variant.make(system);
  const auto solves = std::make_shared<std::vector<TimedSolve>>();
  const auto seconds = [solves] { return solves->back().setup_seconds + solves->back().solve_seconds; };
  Prepared prepared;
  prepared.run = [=] { solves->push_back(solver->solve(INFINITY)); };
  prepared.own_seconds = seconds;
  prepared.samples = host.entries() > 100000 ? samples : 0;
  prepared.verify = [this, solver, solves, seconds, automatic = variant.name == "tuned"] {
    solves->push_back(solver->solve(1 + 20 * fastest_seconds));
    Verdict verdict = check(system, solves->back(), solver->solution(), automatic);
    if (verdict.problem.empty()) fastest_seconds = std::min(fastest_seconds, seconds());
    return verdict;
  };
  prepared.verified_plan = [solves] { return std::pair(solves->back().plan, solves->back().gains_from); };
  prepared.counters = [this, solves] {
    const std::vector<TimedSolve> timed(solves->begin() + 1, solves->end());
    Counters counters{{"iterations", timed.back().result.iterations},
                      {"setup_seconds", median_of(timed, &TimedSolve::setup_seconds)},
                      {"solve_seconds", median_of(timed, &TimedSolve::solve_seconds)}};
    if (const auto bytes = timed.back().preconditioner_bytes)
      counters["preconditioner_over_matrix"] = *bytes / system.a.bytes();
    return counters;
  };
  prepared.trace = [solves] { return Trace{{}, {}, residual_over_time(solves->back())}; };
  return prepared;
}

}  // namespace sparsemark::detail
