#pragma once
// What a solve on one process and a solve on several ranks share.

#include <functional>
#include <optional>

#include "cli/options.hpp"
#include "harness/variants.hpp"

namespace sparsemark::detail {

struct Outcome {
  CgResult result;
  HostArray<double> x;
  double equilibrated_residual = 0;  ///< ‖D⁻¹r‖₂ / ‖D⁻¹b‖₂
  std::optional<double> error;       ///< the largest |x − 1|, where b is A·1
  std::vector<std::string> notes;
  std::string plan;
  double setup_seconds = 0;
  double solve_seconds = 0;
  Json placement = Json::object();  ///< of the ranks, if there are several
};

/// One rank's rows of a system, or all of them.
struct OwnRows {
  HostMatrix& a;
  std::int64_t first;
  std::optional<HostArray<double>> b;  ///< A·1 if there is none
  /// The vector that these rows multiply, from each rank's own elements.
  std::function<HostArray<double>(const HostArray<double>&)> whole;
};

/// Makes a solver of the rows, and says how long the set-up took.
using MakeSolver = std::function<std::shared_ptr<SystemSolver>(Preconditioner, double& setup_seconds)>;

/// Solves on the device and checks the answer on the host. It may scale `rows.a` before it makes the solver. Every rank
/// calls it, and gets its own part of x.
Outcome solve_rows(const SolveOptions& options, OwnRows rows, const MakeSolver& make_solver);

/// What `--rhs` names, for a matrix of so many rows.
HostArray<double> given_right_hand_side(const SolveOptions& options, std::int64_t rows);

/// Called by every rank. Only the first gets x, and only if it is to be written.
Outcome solve_on_ranks(const SolveOptions& options);

}  // namespace sparsemark::detail
