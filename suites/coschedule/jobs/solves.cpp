// A program would ask the device from time to time whether a solve has converged. A job must not wait, so it queues
// just as many iterations as a run before the pool has shown it to need.

#include <fmt/format.h>

#include "matrices/errors.hpp"
#include "matrices/spec.hpp"
#include "matrices/support/parallel.hpp"
#include "operations/cg/problem.hpp"
#include "operations/solve/operation.hpp"
#include "suites/coschedule/jobs/jobs.hpp"

namespace sparsemark::detail::coschedule {
namespace {

struct System {
  HostMatrix a;
  HostArray<double> b;
  double tolerance;
  CgForm form;

  CgCalls solver_for(const device::Vector& x) const {
    return make_cg(device::Matrix(a), device::Vector(b), x, tolerance, form);
  }

  Verdict judge(const device::Vector& x) const {
    const double residual = relative_residual(a, b, x.download());
    if (meets_tolerance(residual, tolerance)) return Verdict{std::min(1.0, residual / tolerance), ""};
    return Verdict{0, fmt::format("the residual is {:.1e}", residual)};
  }
};

std::int64_t count_iterations(const System& system, int iterations_a_step) {
  const CgCalls trial = system.solver_for(device::Vector(system.a.rows));
  trial.start({*whole_device()});
  CgResult result = trial.result();
  while (result.status == CgStatus::iteration_limit && result.iterations < CgOptions().max_iterations) {
    trial.iterate({*whole_device()}, iterations_a_step);
    result = trial.result();
  }
  if (result.status != CgStatus::converged) throw UnsupportedInput(std::string("CG ") + to_string(result.status));
  return std::max<std::int64_t>(1, result.iterations);
}

JobKind job_for(const std::string& name, const std::shared_ptr<const System>& system,
                const std::array<double, launch_sizes>& sizes, int iterations_a_step) {
  const std::int64_t iterations = count_iterations(*system, iterations_a_step);
  const int steps = static_cast<int>(ceil_divide(iterations, iterations_a_step));
  const auto make = [=] {
    const device::Vector x(system->a.rows);
    const auto queue = [=, cg = system->solver_for(x)](const Launch& launch, int step) {
      if (step == 0) cg.start(launch);
      cg.iterate(launch,
                 std::min<std::int64_t>(iterations_a_step, iterations - std::int64_t{step} * iterations_a_step));
    };
    return Job{queue, x.data(), x.size(), [=](const auto& run) {
                 run(steps);
                 return system->judge(x);
               }};
  };
  // Beside the product, ten values a row and ten flops; Jacobi takes four more.
  const HostMatrix& a = system->a;
  const double flops = 2.0 * a.entries() + (system->form == CgForm::plain ? 10.0 : 14.0) * a.rows;
  return {name, sizes, steps, iterations * flops, iterations * (device::product_bytes(a) + 80.0 * a.rows), make};
}

/// The library's solver with the whole device, set up beforehand.
Job library_solve(const std::shared_ptr<const System>& system, Krylov method, const std::string& preconditioner) {
  const std::shared_ptr<SystemSolver> solver = make_system_solver(device::Matrix(system->a), method, preconditioner);
  const device::Vector x(system->a.rows);
  const auto solve = [=, b = device::Vector(system->b)](const Launch& /*launch*/, int /*step*/) {
    x.fill(0);
    solver->solve(b.data(), x.data(), {system->tolerance, CgOptions().max_iterations, Criterion::textbook}, {});
    device::fence();
  };
  return {solve, x.data(), x.size(), [=](const auto& run) {
            run(1);
            return system->judge(x);
          }};
}

}  // namespace

/// One solve of a 5-point system, to a relative residual of 1e-8.
JobKind cg_job(const Sizes& sizes) {
  HostMatrix a = load_matrix(fmt::format("stencil:points=5,n={},shift=1e-4", sizes.cg_side));
  HostArray<double> b = random_vector(a.rows, 1);
  return job_for("cg", std::make_shared<const System>(System{std::move(a), std::move(b), 1e-8, CgForm::plain}),
                 {1, 0.125, 0.0625}, 8);
}

JobKind solve_job(const std::string& spec, HostMatrix a) {
  require_fit_for_cg(a);
  HostArray<double> b = host_product(a, ones(a.rows));
  if (std::all_of(b.begin(), b.end(), [](double value) { return value == 0; }))
    throw UnsupportedInput("the rows sum to zero, so the matrix is singular");
  const auto system =
      std::make_shared<const System>(System{std::move(a), std::move(b), CgOptions().tolerance, CgForm::fused});
  JobKind kind = job_for(spec, system, {1, 0.5, 0.25}, 128);
  kind.rivals = {[system] { return library_solve(system, Krylov::automatic, "auto"); },
                 [system] { return library_solve(system, Krylov::cg, "jacobi"); }};
  return kind;
}

}  // namespace sparsemark::detail::coschedule
