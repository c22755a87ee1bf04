#include "cli/solving.hpp"
#include "harness/ranks.hpp"
#include "harness/ranks/placement.hpp"
#include "harness/timing.hpp"
#include "matrices/errors.hpp"
#include "suites/distributed/share.hpp"
#include "suites/distributed/variants.hpp"

namespace sparsemark::detail {
namespace {

std::optional<HostArray<double>> own_right_hand_side(const SolveOptions& options, const Share& share) {
  if (options.rhs.empty()) return std::nullopt;
  HostArray<double> whole;
  ranks::together([&] {
    if (ranks::rank() != 0) return;
    whole = given_right_hand_side(options, share.rows());
    if (!share.order.empty()) whole = permuted(whole, share.order);
  });
  return share.scatter(whole);
}

}  // namespace

Outcome solve_on_ranks(const SolveOptions& options) {
  ranks::take_threads(0, "");
  Share share(ranks::world(), options.spec, options.reorder == "rcm");
  if (!share.objection_to_cg.empty()) throw InputError(options.spec + ": " + share.objection_to_cg);

  const auto make_solver = [&](Preconditioner preconditioner, double& seconds) {
    std::shared_ptr<SystemSolver> solver;
    seconds = slowest_seconds([&] { solver = make_system_solver(share.part, share.ranks, preconditioner); });
    return solver;
  };
  Outcome outcome =
      solve_rows(options, {share.part.own, share.part.first, own_right_hand_side(options, share), share.spread().whole},
                 make_solver);
  outcome.setup_seconds += share.reorder_seconds;
  if (options.solution.empty()) return outcome;
  const HostArray<double> own_x = std::exchange(outcome.x, HostArray<double>(ranks::rank() == 0 ? share.rows() : 0));
  ranks::gather(own_x.data(), own_x.size() * sizeof(double), outcome.x.data());
  if (!share.order.empty()) outcome.x = permuted(outcome.x, inverse(share.order));
  return outcome;
}

}  // namespace sparsemark::detail
