#pragma once

#include <cmath>

#include "operations/solve/operation.hpp"

namespace sparsemark::detail {

/// A whole solve with its set-up. Every variant stops on the textbook residual, and counts only if its answer also has
/// a small residual with the rows equilibrated.
struct TimeToSolution {
  /// `rhs` is as `--rhs` gives it; if it is empty, b is all ones. Throws UnsupportedInput unless the matrix is square.
  TimeToSolution(HostMatrix matrix, const std::string& spec, const std::string& rhs, double tolerance);

  /// A long solve takes so many samples, of one call each.
  Prepared prepare(const Variant<SolveOperation>& variant, int samples) const;

  PosedSystem system;
  const HostMatrix& host = system.host;
  mutable double fastest_seconds = INFINITY;  ///< among the variants that have been verified
};

}  // namespace sparsemark::detail
