#pragma once
// A user's own system, solved on one rank or on several.

#include "harness/results/context.hpp"
#include "kernels/krylov/stopping.hpp"
#include "matrices/host_matrix.hpp"

namespace sparsemark::detail {

struct SolveRequest {
  std::string spec;
  std::string rhs;  ///< a file, or `archive`; if empty, b is A·1
  std::string preconditioner = "none";
  std::string reorder = "none";
  CgOptions cg;
};

struct SolveOutcome {
  CgResult result;
  HostArray<double> x;               ///< on the first rank, if it was wanted
  double equilibrated_residual = 0;  ///< ‖D⁻¹r‖₂ / ‖D⁻¹b‖₂
  std::optional<double> error;       ///< the largest |x − 1|, where b is A·1
  std::vector<std::string> notes;
  std::string plan;
  double setup_seconds = 0;
  double solve_seconds = 0;
  std::optional<RankPlacement> placement;  ///< if there are several ranks
};

/// Solves on the device and checks the answer on the host. Every rank calls it. Throws InputError.
SolveOutcome solve_system(const SolveRequest& request, bool wants_x);

}  // namespace sparsemark::detail
