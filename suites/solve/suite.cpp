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

template <class T>
std::vector<Group> groups_in(const Settings& settings) {
  // With a small shift, A·1 is mostly cancellation, and no float solution has a residual of 1e-6.
  const std::string shift = settings.in_float() ? ",shift=10" : ",shift=0.001";
  std::vector<std::string> defaults{"stencil:points=5,n=64" + shift, "fem:nodes=1000" + shift};
  if (settings.full()) defaults.push_back("stencil:points=7,n=50" + shift);
  std::vector<Group> groups;
  for (const auto& spec : matrices_of(settings, defaults, SetValues::positive_definite)) {
    GroupOf<SolveProblem<T>> group(spec, settings);
    add_cases(group);
    groups.push_back(group);
  }
  return groups;
}

std::vector<Group> groups(const Settings& settings) {
  return settings.in_float() ? groups_in<float>(settings) : groups_in<double>(settings);
}

}  // namespace

Suite solve_suite() {
  Suite suite("solve", "a whole solve by conjugate gradients, under each preconditioner", groups);
  suite.reorder = suite.precision = Response::follows;
  suite.table.note = "In the solve suite, a time is of the whole solve.";
  suite.selftest.matrices.clear();  // Its own are small, and in float still converge.
  return suite;
}

}  // namespace sparsemark::detail
