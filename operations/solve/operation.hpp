#pragma once
// A whole solve, with its set-up.

#include <memory>

#include "harness/device/matrix.hpp"
#include "kernels/distributed/communicator.hpp"
#include "kernels/krylov/stopping.hpp"
#include "operations/registry.hpp"

namespace sparsemark::detail {

/// The standard two, and then the others that our solvers take.
std::vector<std::string> preconditioner_names();

/// The library's Solver.
class SystemSolver {
 public:
  virtual ~SystemSolver() = default;
  virtual CgResult solve(const double* b, double* x, const CgOptions& options, const Progress& progress) = 0;
  virtual std::vector<Attempt> attempts() const = 0;
  virtual std::string plan() const = 0;
  virtual std::string gains_from() const = 0;
  virtual double preconditioner_bytes() const = 0;
};

/// The preconditioner may be `auto`. Throws std::invalid_argument if the matrix is unfit for what is named.
std::unique_ptr<SystemSolver> make_system_solver(const device::Matrix& a, Krylov method,
                                                 const std::string& preconditioner,
                                                 std::shared_ptr<Border<double>> border = nullptr);

/// The unknowns to a node, as our multigrid finds them.
int block_size_of(const device::Matrix& a);

/// Ax = b, from x = 0 to ‖b − Ax‖ ≤ tolerance·‖b‖. The peers are told what we find out about it.
struct PosedSystem {
  HostMatrix host;
  HostArray<double> host_b;
  double tolerance;
  device::Matrix a{host};
  device::Vector b{host_b};
  int block_size = block_size_of(a);
  bool definite = false;  ///< symmetric, with a positive diagonal
};

struct TimedSolve {
  CgResult result;
  double setup_seconds = 0;
  double solve_seconds = 0;
  std::string plan;
  std::string gains_from;
  std::optional<double> preconditioner_bytes;
  std::vector<double> seconds;    ///< since the set-up began, at which
  std::vector<double> residuals;  ///< the relative residual was this
};

inline constexpr const char* far_behind = "it was stopped, far behind the fastest variant";

/// Time to solution. It times itself, since a peer may run in other processes.
class SolveOperation {
 public:
  using Factory = std::unique_ptr<SolveOperation>(const PosedSystem&);

  virtual ~SolveOperation() = default;
  /// Sets up afresh, from CSR in its own memory, and solves. It may give up after `patience` seconds, by throwing
  /// UnsupportedInput.
  virtual TimedSolve solve(double patience) = 0;
  /// Of the last solve.
  virtual HostArray<double> solution() = 0;
};

}  // namespace sparsemark::detail
