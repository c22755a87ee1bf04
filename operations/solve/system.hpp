#pragma once
// A user's own system, solved on one rank or on several.

#include "harness/results/context.hpp"
#include "kernels/krylov/stopping.hpp"
#include "matrices/host_matrix.hpp"

namespace sparsemark::detail {

struct SolveRequest {
  std::string spec;
  std::string rhs;  ///< a file, or `archive`; if empty, b is the one in the matrix's file, or else A·1
  Krylov method = Krylov::automatic;
  std::string preconditioner = "auto";
  std::string reorder = "none";
  CgOptions cg;
  Progress progress;
};

struct SolveOutcome {
  CgResult result;
  std::vector<Attempt> attempts;     ///< at least one
  HostArray<double> x;               ///< on the first rank, if it was wanted
  double equilibrated_residual = 0;  ///< ‖D⁻¹r‖₂ / ‖D⁻¹b‖₂
  std::optional<double> error;       ///< the largest |x − 1|, where b is A·1
  std::vector<std::string> notes;
  std::string plan;
  double setup_seconds = 0;
  double solve_seconds = 0;
  std::optional<RankPlacement> placement;  ///< if there are several ranks
};

/// What `--rhs` names for a matrix of so many rows. Throws InputError.
HostArray<double> given_right_hand_side(const std::string& rhs, const std::string& spec, std::int64_t rows);

/// Solves on the device and checks the answer on the host. Every rank calls it. Throws InputError.
SolveOutcome solve_system(const SolveRequest& request, bool wants_x);

}  // namespace sparsemark::detail
