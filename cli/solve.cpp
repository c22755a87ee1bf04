#include <fmt/format.h>

#include "cli/solving.hpp"
#include "harness/clock.hpp"
#include "harness/ranks.hpp"
#include "harness/ranks/job.hpp"
#include "harness/results/table.hpp"
#include "harness/results/text.hpp"
#include "harness/run/threads.hpp"
#include "harness/timing.hpp"
#include "matrices/errors.hpp"
#include "matrices/reorder.hpp"
#include "matrices/spec.hpp"
#include "matrices/vector_file.hpp"
#include "suites/cg/work.hpp"
#include "suites/variants.hpp"

namespace sparsemark::detail {
namespace {

Outcome solve_whole(const SolveOptions& options, HostMatrix& a, std::optional<HostArray<double>> b) {
  const auto make_solver = [&](Preconditioner preconditioner, double& seconds) {
    const auto held = std::make_shared<std::pair<device::Matrix, std::unique_ptr<SystemSolver>>>(a, nullptr);
    seconds = fenced_seconds([&] { held->second = make_system_solver(held->first, preconditioner); });
    return std::shared_ptr<SystemSolver>(held, held->second.get());
  };
  return solve_rows(options, {a, 0, std::move(b), [](const HostArray<double>& x) { return x; }}, make_solver);
}

Outcome solve_alone(const SolveOptions& options) {
  HostMatrix a = load_matrix(options.spec);
  if (const std::string objection = objection_to_cg(a); !objection.empty()) {
    throw InputError(options.spec + ": " + objection);
  }
  std::optional<HostArray<double>> b;
  if (!options.rhs.empty()) b = given_right_hand_side(options, a.rows);
  if (options.reorder != "rcm") return solve_whole(options, a, std::move(b));

  // Renumbering counts as set-up.
  const auto start = Clock::now();
  const Order order = reverse_cuthill_mckee(a);
  a = permuted(a, order);
  const double spent = seconds_since(start);
  if (b) b = permuted(*b, order);
  Outcome outcome = solve_whole(options, a, std::move(b));
  outcome.setup_seconds += spent;
  outcome.x = permuted(outcome.x, inverse(order));
  return outcome;
}

void print_json(const SolveOptions& options, const Outcome& outcome) {
  const CgResult& result = outcome.result;
  Json json = {{"matrix", options.spec},
               {"backend", device::backend()},
               {"preconditioner", options.preconditioner},
               {"criterion", options.cg.criterion == Criterion::safe ? "safe" : "textbook"},
               {"reorder", options.reorder},
               {"tolerance", options.cg.tolerance},
               {"converged", result.status == CgStatus::converged},
               {"status", to_string(result.status)},
               {"iterations", result.iterations},
               {"relative_residual", result.relative_residual},
               {"equilibrated_residual", outcome.equilibrated_residual},
               {"notes", outcome.notes},
               {"plan", outcome.plan},
               {"setup_seconds", outcome.setup_seconds},
               {"solve_seconds", outcome.solve_seconds}};
  if (outcome.error) json["error"] = *outcome.error;
  if (ranks::count() > 1) json.update({{"ranks", ranks::count()}, {"placement", outcome.placement}});
  fmt::print("{}\n", to_text(json, 2));
}

void print_text(const Outcome& outcome) {
  const CgResult& result = outcome.result;
  fmt::print("CG {}\niterations         {}\nrelative residual  {:.3e}\n  equilibrated     {:.3e}\n",
             to_string(result.status), result.iterations, result.relative_residual, outcome.equilibrated_residual);
  if (outcome.error) fmt::print("error              {:.3e} (the largest |x - 1|, since b = A·1)\n", *outcome.error);
  fmt::print("set-up             {} ({})\nsolve              {}\n", duration_text(outcome.setup_seconds), outcome.plan,
             duration_text(outcome.solve_seconds));
  if (ranks::count() > 1) fmt::print("{}", placement_line(outcome.placement, device::is_gpu()));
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
    inputs.push_back(options.rhs);
    solution.emplace(options.solution, inputs, OutputFile::Streams::allowed).keep_existing_unless(options.overwrite);
  });
  const Outcome outcome = ranks::started() ? solve_on_ranks(options) : solve_alone(options);
  if (ranks::rank() != 0) return 0;

  options.json ? print_json(options, outcome) : print_text(outcome);
  std::fflush(stdout);
  const auto say = [&](const std::string& text) { fmt::print(stderr, "sparsemark: {}\n", printable(text)); };
  for (const std::string& note : outcome.notes) say(options.spec + ": " + note);
  if (outcome.result.status != CgStatus::converged) {
    say(options.spec + ": CG " + to_string(outcome.result.status));
    if (solution) say(options.solution + " was not written");
    return 1;
  }
  if (solution) write_vector(*solution, outcome.x);
  return 0;
}

}  // namespace sparsemark::detail
