#include "operations/cg/problem.hpp"
#include "suites/inputs.hpp"

namespace sparsemark::detail {
namespace {

/// A quick run on a CPU has time for the core alone.
std::vector<std::string> default_matrices(const Settings& settings) {
  if (settings.full()) return {"set:core", "set:regular-large"};
  if (device::is_gpu()) return {"set:core", "set:regular"};
  return {"set:core"};
}

template <class T>
std::vector<Group> groups_in(const Settings& settings) {
  // A GPU needs a longer run for the wait at its end not to count.
  const std::int64_t iterations = device::is_gpu() ? 24 : settings.full() ? 10 : 4;
  std::vector<Group> groups;
  for (const auto& spec : matrices_of(settings, default_matrices(settings), SetValues::positive_definite)) {
    GroupOf<IterationProblem<T>> group(spec, settings, iterations);
    for (const StandardPreconditioner& one : standard_preconditioners) {
      const auto prepare = [one](const auto& problem, const auto& variant) {
        return problem.prepare(variant, one.kind);
      };
      for (const auto& variant : registry().of<CgOperation<T>>())
        group.add(cg_kernel_name(one.name), {Operation::iteration, one.name}, variant, prepare);
    }
    groups.push_back(group);
  }
  return groups;
}

std::vector<Group> groups(const Settings& settings) {
  return settings.in_float() ? groups_in<float>(settings) : groups_in<double>(settings);
}

}  // namespace

Suite cg_suite() {
  Suite suite("cg", "one iteration of conjugate gradients, plain and with Jacobi", groups);
  suite.by_default = true;
  suite.reorder = suite.precision = Response::follows;
  suite.variants = listed(registry().of<CgOperation<double>>());
  suite.selftest.matrices.emplace_back("banded:n=400000,width=3,shift=0.01");
  suite.selftest.wide_offsets = true;
  return suite;
}

}  // namespace sparsemark::detail
