#include "harness/verify_solve.hpp"
#include "suites/cg/cases.hpp"
#include "suites/cg/trace.hpp"
#include "suites/cg/work.hpp"
#include "suites/inputs.hpp"
#include "suites/suites.hpp"
#include "suites/variants.hpp"

namespace sparsemark::detail {
namespace {

/// The tolerance and the iteration limit of `sparsemark solve`, with the criterion that every peer can apply.
constexpr CgOptions options{CgOptions().tolerance, CgOptions().max_iterations, Criterion::textbook};

template <class T>
KnownSystem system_of_ones(const HostMatrix& a) {
  KnownSystem system(require_fit_for_cg(a), ones(a.rows));
  system.b = rounded<T>(std::move(system.b));
  if (exact_dot(system.b, system.b) == 0) throw UnsupportedInput("A times ones is zero, so the matrix is singular");
  return system;
}

template <class T>
struct Input {
  explicit Input(HostMatrix matrix) : host(std::move(matrix)) {}

  HostMatrix host;
  KnownSystem system = system_of_ones<T>(host);
  device::BasicMatrix<T> a{host};
  device::BasicVector<T> b{system.b};
  device::BasicVector<T> x{host.rows};
};

template <class T>
Prepared prepare(const BasicCgVariant<T>& variant, Preconditioner preconditioner, const Input<T>& in) {
  const std::shared_ptr<BasicCgSolver<T>> solver = variant.make(in.a, preconditioner);
  const auto verified = std::make_shared<CgResult>();
  const auto reset = [&in] { in.x.fill(0); };
  const auto run = [solver, &in] { return solve_with(*solver, in.b.data(), in.x.data(), options); };
  const auto verify = [=, &in] {
    reset();
    *verified = run();
    return check_solve(in.system, preconditioner, options, *verified, in.x.download(), precision_of<T>);
  };

  const Work work = cg_work(in.host, preconditioner, solver->moved_bytes(), solver->product_bytes(), sizeof(T));
  Prepared prepared{work, run, verify, solver->plan(), reset};
  prepared.repeats_of_work = [verified] { return verified->iterations; };
  prepared.counters = [verified] { return Counters{{"iterations", verified->iterations}}; };
  prepared.trace = [=, &in] {
    ResidualRecorder recorder(*solver, verified->iterations);
    reset();
    solve_with(recorder, in.b.data(), in.x.data(), options);
    reset();
    return Trace{recorder.residuals(), seconds_an_iteration(run)};
  };
  return prepared;
}

template <class T>
std::vector<Group> groups_in(const Settings& settings) {
  // With a small shift, A·1 is mostly cancellation, and no float solution has a residual of 1e-6.
  const std::string shift = settings.in_float() ? ",shift=10" : ",shift=0.001";
  std::vector<std::string> defaults{"stencil:points=5,n=64" + shift, "fem:nodes=1000" + shift};
  if (settings.full()) defaults.push_back("stencil:points=7,n=50" + shift);
  std::vector<Group> groups;
  for (const auto& spec : matrices_of(settings, defaults, SetValues::positive_definite)) {
    auto [group, input] = matrix_group<Input<T>>("solve", spec, settings);
    add_cg_cases(group, "-solve", input, prepare<T>);
    groups.push_back(std::move(group));
  }
  return groups;
}

}  // namespace

std::vector<Group> solve_groups(const Settings& settings) {
  return settings.in_float() ? groups_in<float>(settings) : groups_in<double>(settings);
}

}  // namespace sparsemark::detail
