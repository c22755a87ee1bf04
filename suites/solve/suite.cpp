#include <cmath>
#include <cstdlib>
#include <filesystem>
#include "operations/cg/solve_problem.hpp"
#include "operations/solve/problem.hpp"
#include "suites/inputs.hpp"

namespace sparsemark::detail {
namespace {

/// Every variant takes a standard preconditioner, and `tuned` the others too.
template <class T>
void add_cases(GroupOf<SolveProblem<T>>& group) {
  const std::vector<std::string> names = preconditioner_names();
  for (std::size_t i = 0; i < names.size(); ++i) {
    const bool is_standard = i < std::size(standard_preconditioners);
    const Preconditioner kind = is_standard ? standard_preconditioners[i].kind : Preconditioner::none;
    const auto make = [name = names[i]](const auto& a, Preconditioner /*kind*/) { return make_tuned_cg(a, name); };
    const std::vector<CgVariant<T>> tuned{{"tuned", "", make}};
    const auto prepare = [kind](const auto& problem, const auto& variant) {
      return problem.prepare(variant.make(problem.a, kind), kind);
    };
    for (const auto& variant : is_standard ? registry().of<CgOperation<T>>() : tuned) {
      group.add(cg_kernel_name(names[i]) + "-solve", {Operation::solution, names[i]}, variant, prepare);
    }
  }
}

double tolerance_of(const Settings& settings) {
  const GivenOption given(settings, "tol");
  if (!given) return CgOptions().tolerance;
  char* end = nullptr;
  const double tolerance = std::strtod(given.text().c_str(), &end);
  if (*end != '\0' || !(tolerance > 0 && tolerance < 1)) given.refuse("give a number between 0 and 1");
  return tolerance;
}

template <class T>
std::vector<Group> cg_groups(const Settings& settings) {
  // With a small shift, A·1 is mostly cancellation, and no float solution has a residual of 1e-6.
  const std::string shift = settings.in_float() ? ",shift=10" : ",shift=0.001";
  std::vector<std::string> defaults{"stencil:points=5,n=64" + shift, "fem:nodes=1000" + shift};
  if (settings.full()) defaults.push_back("stencil:points=7,n=50" + shift);
  std::vector<Group> groups;
  for (const auto& spec : matrices_of(settings, defaults, SetValues::positive_definite)) {
    GroupOf<SolveProblem<T>> group(spec, settings, tolerance_of(settings));
    add_cases(group);
    groups.push_back(group);
  }
  return groups;
}

std::vector<std::string> default_systems(const Settings& settings) {
  if (settings.defaults) return {"set:solves-core"};
  if (settings.full()) return {"set:solves-core", device::is_gpu() ? "set:solves-large" : "set:solves"};
  return {"poisson:dim=2,n=150", "elasticity:n=8"};
}

/// CG's own kernels need a known solution, so a given b leaves them out. A default run has time for two variants.
std::vector<Group> groups(const Settings& settings) {
  const std::string rhs = settings.suite_options.value_or_empty("rhs");
  if (!rhs.empty() && (settings.in_float() || settings.rcm()))
    GivenOption(settings, "rhs").refuse("it goes with neither --precision float nor --reorder");
  if (std::filesystem::is_other(rhs))
    GivenOption(settings, "rhs").refuse("each worker reads it, so it cannot be a pipe");
  if (!rhs.empty() && settings.defaults) GivenOption(settings, "rhs").refuse("name the solve suite and a matrix");
  std::vector<Group> groups;
  if (rhs.empty() && !settings.defaults)
    groups = settings.in_float() ? cg_groups<float>(settings) : cg_groups<double>(settings);
  if (settings.in_float()) return groups;
  for (const auto& spec : matrices_of(settings, default_systems(settings), SetValues::positive_definite)) {
    GroupOf<TimeToSolution> group(spec, settings, spec, rhs, tolerance_of(settings));
    const auto prepare = [samples = settings.repetitions](const auto& problem, const auto& variant) {
      return problem.prepare(variant, samples);
    };
    for (const auto& variant : registry().of<SolveOperation>()) {
      if (!settings.defaults || variant.name == "tuned" || variant.name == "cg-jacobi")
        group.add("time-to-solution", {Operation::solution}, variant, prepare);
    }
    groups.push_back(group);
  }
  return groups;
}

}  // namespace

Suite solve_suite() {
  Suite suite("solve", "time to solution, with the set-up; and a whole solve by CG under each preconditioner", groups);
  suite.options = {{"rhs", "FILE", "b, or `archive` for the one that comes with the matrix; by default all ones"},
                   {"tol", "T", "On |b - Ax| / |b|; by default 1e-6"}};
  suite.core_by_default = true;
  suite.reorder = suite.precision = Response::follows;
  suite.variants = listed(registry().of<SolveOperation>());
  suite.table.note = "In the solve suite, a time is of the whole solve. Under time-to-solution it includes the set-up.";
  suite.selftest.matrices.clear();  // Its own are small, and in float still converge.
  return suite;
}

}  // namespace sparsemark::detail
