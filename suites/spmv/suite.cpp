#include "operations/spmv/operation.hpp"
#include "suites/inputs.hpp"

namespace sparsemark::detail {
namespace {

template <class T>
std::vector<Group> groups_in(const Settings& settings) {
  const std::string size = settings.full() ? "-large" : "";
  std::vector<Group> groups;
  for (const auto& spec :
       matrices_of(settings, {"set:regular" + size, "set:irregular" + size}, SetValues::unsymmetric)) {
    GroupOf<SpmvProblem<T>> group(spec, settings);
    for (const auto& variant : registry().of<SpmvOperation<T>>())
      group.add("spmv", {Operation::product}, variant, &SpmvProblem<T>::prepare);
    groups.push_back(group);
  }
  return groups;
}

std::vector<Group> groups(const Settings& settings) {
  return settings.in_float() ? groups_in<float>(settings) : groups_in<double>(settings);
}

}  // namespace

Suite spmv_suite() {
  Suite suite("spmv", "y = Ax for a sparse matrix", groups);
  suite.by_default = true;
  suite.reorder = suite.precision = Response::follows;
  suite.variants = listed(registry().of<SpmvOperation<double>>());
  suite.selftest.matrices = {
      "stencil:points=5,n=1101", "fem:nodes=3000",          "fem:nodes=30000,numbering=scattered",
      "circuit:n=100000",        "rmat:scale=14,degree=20", "random:n=3000000,degree=1"};
  suite.selftest.wide_offsets = true;
  return suite;
}

}  // namespace sparsemark::detail
