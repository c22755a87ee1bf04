#include "harness/timing.hpp"
#include "kernels/solver/solver.hpp"
#include "matrices/errors.hpp"
#include "operations/cg/operation.hpp"
#include "operations/solve/makers.hpp"
#include "operations/solve/operation.hpp"
#include "operations/spmv/plans.hpp"
#include "preconditioners.hpp"

namespace sparsemark::detail {
namespace {

using device::Space;

template <class Csr>
class LibrarySolver : public SystemSolver {
 public:
  LibrarySolver(const device::Matrix& a, Krylov method, const std::string& name, std::shared_ptr<Border<double>> border)
      : a_(a),
        solver_(Space(), device::views_of<Csr>(a), method, preconditioner_makers<Csr>().value_or_empty(name),
                name == "auto" ? "" : name, std::move(border)) {}

  CgResult solve(const double* b, double* x, const CgOptions& options, const Progress& progress) override {
    return solver_.solve(Space(), typename Csr::Input(b, a_.rows), typename Csr::Output(x, a_.rows), options, progress);
  }
  std::vector<Attempt> attempts() const override { return solver_.attempts(); }
  std::string plan() const override { return solver_.description(); }
  std::string gains_from() const override { return solver_.gains_from(); }
  double preconditioner_bytes() const override { return solver_.preconditioner_bytes(); }

 private:
  device::Matrix a_;
  Solver<Csr> solver_;
};

class OwnSolve : public SolveOperation {
 public:
  OwnSolve(const PosedSystem& system, Krylov method, std::string preconditioner)
      : system_(system), method_(method), preconditioner_(std::move(preconditioner)) {}

  TimedSolve solve(double patience) override {
    TimedSolve timed;
    std::unique_ptr<SystemSolver> solver;
    x_.fill(0);
    device::fence();
    const auto start = Clock::now();
    const Progress note = [&](const CgResult& now) {
      timed.seconds.push_back(seconds_since(start));
      timed.residuals.push_back(now.relative_residual);
      if (timed.seconds.back() > patience) throw UnsupportedInput(far_behind);
    };
    try {
      timed.setup_seconds = fenced_seconds([&] { solver = make_system_solver(system_.a, method_, preconditioner_); });
    } catch (const std::invalid_argument& unfit) {
      throw UnsupportedInput(unfit.what());
    }
    timed.result = solver->solve(system_.b.data(), x_.data(),
                                 {system_.tolerance, CgOptions().max_iterations, Criterion::textbook}, note);
    timed.solve_seconds = seconds_since(start) - timed.setup_seconds;
    const Attempt last = solver->attempts().back();
    timed.plan = to_string(last.method) + (" with " + last.preconditioner) + "; " + solver->plan();
    timed.gains_from = solver->gains_from();
    if (solver->preconditioner_bytes() > 0) timed.preconditioner_bytes = solver->preconditioner_bytes();
    return timed;
  }

  HostArray<double> solution() override { return x_.download(); }

 private:
  const PosedSystem& system_;
  Krylov method_;
  std::string preconditioner_;
  device::Vector x_{system_.a.rows};
};

void offer(Registry& registry) {
  const auto add = [&](const std::string& name, const std::string& summary, Krylov method,
                       const std::string& preconditioner) {
    registry.add<SolveOperation>({name, summary, [=](const PosedSystem& system) {
                                    return std::make_unique<OwnSolve>(system, method, preconditioner);
                                  }});
  };
  add("tuned", "the automatic choice of a method and a preconditioner", Krylov::automatic, "auto");
  for (const Krylov method : {Krylov::cg, Krylov::bicgstab, Krylov::gmres}) {
    for (const std::string& name : preconditioner_names()) {
      if (name != "none") add(to_string(method) + ("-" + name), "that method with that preconditioner", method, name);
    }
  }
}

}  // namespace

template <class Csr>
Named<MakePreconditioner<Csr>> preconditioner_makers() {
  Named<MakePreconditioner<Csr>> all;
  for (const StandardPreconditioner& one : standard_preconditioners) all[one.name] = maker_of<Csr>(one.kind);
  for (const auto& [name, make] : listed_preconditioners<Csr>()) all[name] = make;
  return all;
}

std::vector<std::string> preconditioner_names() {
  std::vector<std::string> names;
  for (const auto& [name, make] : preconditioner_makers<device::Csr>()) names.push_back(name);
  return names;
}

std::unique_ptr<SystemSolver> make_system_solver(const device::Matrix& a, Krylov method,
                                                 const std::string& preconditioner,
                                                 std::shared_ptr<Border<double>> border) {
  if (a.wide) return std::make_unique<LibrarySolver<device::WideCsr>>(a, method, preconditioner, std::move(border));
  return std::make_unique<LibrarySolver<device::Csr>>(a, method, preconditioner, std::move(border));
}

int block_size_of(const device::Matrix& a) {
  return a.wide ? find_block_size(Space(), device::views_of<device::WideCsr>(a), 0)
                : find_block_size(Space(), device::views_of(a), 0);
}

Provider solve_operation() { return {{offer}}; }

template Named<MakePreconditioner<device::Csr>> preconditioner_makers();
template Named<MakePreconditioner<device::WideCsr>> preconditioner_makers();
template Named<MakePreconditioner<device::WidestCsr<float>>> preconditioner_makers();

}  // namespace sparsemark::detail
