#include "operations/vector/operation.hpp"
#include "suites/inputs.hpp"

namespace sparsemark::detail {
namespace {

template <class T>
std::vector<Group> groups_in(const Settings& settings) {
  const std::vector<int> powers = settings.full()    ? std::vector{12, 15, 18, 21, 24, 27}
                                  : device::is_gpu() ? std::vector{18, 20, 25, 27}
                                                     : std::vector{18, 25};
  std::vector<Group> groups;
  for (const int power : powers) {
    GroupOf<VectorProblem<T>> group(std::int64_t{1} << power);
    for (const auto& variant : registry().of<VectorOperation<T>>()) {
      group.add("dot", {}, variant, &VectorProblem<T>::prepare_dot);
      group.add("axpy", {}, variant, &VectorProblem<T>::prepare_axpy);
    }
    groups.push_back(group);
  }
  return groups;
}

std::vector<Group> groups(const Settings& settings) {
  return settings.in_float() ? groups_in<float>(settings) : groups_in<double>(settings);
}

}  // namespace

Suite vector_suite() {
  Suite suite("vector", "dot and axpy", groups);
  suite.by_default = true;
  suite.reorder = Response::ignores;
  suite.precision = Response::follows;
  suite.variants = listed(registry().of<VectorOperation<double>>());
  return suite;
}

}  // namespace sparsemark::detail
