#pragma once

#include <string>
#include <vector>

#include "kernels/solver/survey.hpp"

namespace sparsemark::detail {

/// What to try, in order. `method` may be automatic, and `preconditioner` empty; what is named is never swapped.
/// Throws std::invalid_argument if CG is named for a matrix that it cannot take.
inline std::vector<Attempt> choose_attempts(const Survey& a, bool gpu, Krylov method,
                                            const std::string& preconditioner) {
  std::vector<Attempt> attempts;
  const bool named = method != Krylov::automatic && !preconditioner.empty();
  const auto add = [&](Krylov own_method, const std::string& own_preconditioner, const std::string& reason) {
    const Attempt next{method == Krylov::automatic ? own_method : method,
                       preconditioner.empty() ? own_preconditioner : preconditioner,
                       named ? "both were named" : reason};
    for (const Attempt& earlier : attempts) {
      if (earlier.method == next.method && earlier.preconditioner == next.preconditioner && !earlier.most_iterations)
        return;
    }
    attempts.push_back(next);
  };
  const std::string kind = a.symmetric           ? "the matrix is symmetric with a positive diagonal"
                           : a.positive_diagonal ? "the matrix is not symmetric"
                                                 : "the diagonal is not all of one sign, so the matrix is not definite";
  if (method == Krylov::cg && !a.symmetric)
    throw std::invalid_argument("CG needs a symmetric positive definite matrix, but " + kind);

  // The boundary may lie all in one corner, so this is only a trial.
  if (a.elliptic && a.narrow && a.symmetric && preconditioner.empty() &&
      (method == Krylov::automatic || method == Krylov::cg))
    attempts.push_back({Krylov::cg, "jacobi", kind + "; so many rows are on a boundary that Jacobi is quick", 500});
  if (a.elliptic)
    add(a.symmetric ? Krylov::cg : Krylov::bicgstab, "amg", kind + "; it is large, and its rows nearly sum to zero");
  if (a.symmetric) add(Krylov::cg, "jacobi", kind);
  if (method == Krylov::cg) return attempts;
  // A triangular solve leaves most of a GPU idle.
  if (gpu && a.full_diagonal) add(Krylov::bicgstab, "jacobi", kind);
  for (const char* const own : {"ilu", a.full_diagonal ? "jacobi" : "none"}) {
    add(Krylov::bicgstab, own, kind);
    add(Krylov::gmres, own, kind);
  }
  return attempts;
}

}  // namespace sparsemark::detail
