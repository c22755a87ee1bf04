#include <fmt/format.h>

#include "cli/options.hpp"
#include "harness/device/device.hpp"
#include "harness/format/json.hpp"
#include "harness/ranks.hpp"
#include "harness/ranks/job.hpp"
#include "harness/results/table.hpp"
#include "harness/results/text.hpp"
#include "harness/run/threads.hpp"
#include "harness/timing.hpp"
#include "matrices/errors.hpp"
#include "matrices/spec.hpp"
#include "matrices/vector_file.hpp"
#include "operations/solve/system.hpp"

namespace sparsemark::detail {
namespace {

/// What `--json` prints.
struct Summary {
  std::string matrix;
  std::string backend;
  std::string method;
  std::string preconditioner;
  std::string reason;
  std::string criterion;
  std::string reorder;
  double tolerance;
  bool converged;
  std::string status;
  std::int64_t iterations;
  double relative_residual;
  double equilibrated_residual;
  std::vector<std::string> notes;
  std::string plan;
  double setup_seconds;
  double solve_seconds;
  std::optional<double> error;
  std::optional<RankPlacement> placement;
  std::optional<int> ranks{};
  SPARSEMARK_FIELDS(matrix, backend, method, preconditioner, reason, criterion, reorder, tolerance, converged, status,
                    iterations, relative_residual, equilibrated_residual, notes, plan, setup_seconds, solve_seconds,
                    error, ranks, placement)
};

void print_json(const SolveOptions& options, const SolveOutcome& outcome) {
  const CgResult& result = outcome.result;
  Summary summary{options.spec,
                  device::backend(),
                  to_string(outcome.attempts.back().method),
                  outcome.attempts.back().preconditioner,
                  outcome.attempts.back().reason,
                  options.cg.criterion == Criterion::safe ? "safe" : "textbook",
                  options.reorder,
                  options.cg.tolerance,
                  result.status == CgStatus::converged,
                  to_string(result.status),
                  result.iterations,
                  result.relative_residual,
                  outcome.equilibrated_residual,
                  outcome.notes,
                  outcome.plan,
                  outcome.setup_seconds,
                  outcome.solve_seconds,
                  outcome.error,
                  outcome.placement};
  if (ranks::count() > 1) summary.ranks = ranks::count();
  fmt::print("{}\n", to_text(summary, 2));
}

std::string name_of(const Attempt& attempt) {
  return attempt.method == Krylov::cg ? "CG" : attempt.method == Krylov::gmres ? "GMRES" : "BiCGStab";
}

/// Every few seconds, on standard error.
Progress progress_lines() {
  return [start = std::optional<Clock::time_point>(), due = 2.0](const CgResult& now) mutable {
    if (!start) start = Clock::now();
    if (seconds_since(*start) < due) return;
    due = seconds_since(*start) + std::min(due, 10.0);
    fmt::print(stderr, "after {:.0f} s: iteration {}, relative residual {:.1e}\n", seconds_since(*start),
               now.iterations, now.relative_residual);
  };
}

void print_text(const SolveOutcome& outcome) {
  const CgResult& result = outcome.result;
  const Attempt& last = outcome.attempts.back();
  fmt::print("{} {}\npreconditioner     {}\nchosen since       {}\n", name_of(last), to_string(result.status),
             last.preconditioner, last.reason);
  fmt::print("iterations         {}\nrelative residual  {:.3e}\n  equilibrated     {:.3e}\n", result.iterations,
             result.relative_residual, outcome.equilibrated_residual);
  if (outcome.error) fmt::print("error              {:.3e} (the largest |x - 1|, since b = A·1)\n", *outcome.error);
  fmt::print("set-up             {} ({})\nsolve              {}\n", duration_text(outcome.setup_seconds), outcome.plan,
             duration_text(outcome.solve_seconds));
  if (outcome.placement) fmt::print("{}", placement_line(*outcome.placement, device::is_gpu()));
}

}  // namespace

int solve_command(const SolveOptions& options, const std::vector<std::string>& arguments) {
  if (!ranks::started() && !has_own_threads()) {
    unbind_self();
    restart_with_threads(default_threads(), "", arguments);
  }
  std::optional<OutputFile> solution;
  ranks::together([&] {
    if (ranks::rank() != 0 || options.solution.empty()) return;
    std::vector<std::string> inputs = files_of(options.spec);

    for (std::string& path : files_of_vector(options.rhs)) inputs.push_back(std::move(path));
    solution.emplace(options.solution, inputs, OutputFile::Streams::allowed).keep_existing_unless(options.overwrite);
  });
  if (ranks::started()) ranks::take_threads(0, "");
  SolveRequest request = options;
  if (ranks::rank() == 0) request.progress = progress_lines();
  SolveOutcome outcome = solve_system(request, !options.solution.empty());
  if (ranks::rank() != 0) return 0;
  for (auto tried = outcome.attempts.begin(); tried + 1 != outcome.attempts.end(); ++tried) {
    outcome.notes.push_back(fmt::format("{} with {} was given up after {} iterations: it {}", name_of(*tried),
                                        tried->preconditioner, tried->result.iterations,
                                        to_string(tried->result.status)));
  }

  options.json ? print_json(options, outcome) : print_text(outcome);
  std::fflush(stdout);
  const auto say = [&](const std::string& text) { fmt::print(stderr, "sparsemark: {}\n", printable(text)); };
  for (const std::string& note : outcome.notes) say(options.spec + ": " + note);
  if (outcome.result.status != CgStatus::converged) {
    say(options.spec + ": " + name_of(outcome.attempts.back()) + " " + to_string(outcome.result.status));
    if (solution) say(options.solution + " was not written");
    return 1;
  }
  if (solution) write_vector(*solution, outcome.x);
  return 0;
}

}  // namespace sparsemark::detail
