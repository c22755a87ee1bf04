#pragma once

#include "operations/cg/problem.hpp"

namespace sparsemark::detail {

/// A whole solve by CG with b = A·1, without its set-up.
template <class T>
struct SolveProblem {
  SolveProblem(HostMatrix matrix, double tolerance)
      : options{tolerance, CgOptions().max_iterations, Criterion::textbook}, host(std::move(matrix)) {}

  static KnownSystem system_of_ones(const HostMatrix& matrix) {
    KnownSystem known(require_fit_for_cg(matrix), ones(matrix.rows));
    known.b = rounded<T>(std::move(known.b));
    if (exact_dot(known.b, known.b) == 0) throw UnsupportedInput("A times ones is zero, so the matrix is singular");
    return known;
  }

  /// The work is counted as for `preconditioner`, and whatever the solver adds.
  Prepared prepare(const std::shared_ptr<CgOperation<T>>& solver, Preconditioner preconditioner) const {
    const auto verified = std::make_shared<CgResult>();
    const auto reset = [this] { x.fill(0); };
    const auto run = [this, solver] { return solve_with(*solver, b.data(), x.data(), options); };
    const auto verify = [this, reset, run, verified, preconditioner] {
      reset();
      *verified = run();
      return check_solve(system, preconditioner, options, *verified, x.download(), precision_of<T>);
    };
    Work work = cg_work(host, preconditioner, solver->moved_bytes(), solver->product_bytes(), sizeof(T));
    work.flops += solver->added_work().flops;
    work.effective_bytes += solver->added_work().effective_bytes;
    Prepared prepared{work, run, verify, solver->plan(), reset};
    prepared.gains_from = solver->gains_from();
    prepared.repeats_of_work = [verified] { return verified->iterations; };
    prepared.counters = [verified] { return Counters{{"iterations", verified->iterations}}; };
    prepared.trace = [this, solver, reset, run, verified] {
      ResidualRecorder recorder(*solver, verified->iterations);
      reset();
      solve_with(recorder, b.data(), x.data(), options);
      reset();
      return Trace{recorder.residuals(), seconds_an_iteration(run)};
    };
    return prepared;
  }

  CgOptions options;
  HostMatrix host;
  KnownSystem system = system_of_ones(host);
  device::BasicMatrix<T> a{host};
  device::BasicVector<T> b{system.b};
  device::BasicVector<T> x{host.rows};
};

}  // namespace sparsemark::detail
