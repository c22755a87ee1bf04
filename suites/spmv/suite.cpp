#include "operations/spmv/operation.hpp"
#include "operations/transpose/operation.hpp"
#include "suites/inputs.hpp"

namespace sparsemark::detail {
namespace {

std::vector<std::string> inputs(const Settings& settings) {
  const std::string size = settings.full() ? "-large" : "";
  return matrices_of(settings, {"set:core", "set:regular" + size, "set:irregular" + size}, SetValues::unsymmetric);
}

/// Each peer may transpose by itself, or take a transposed copy.
std::vector<Variant<TransposeOperation>> transposing_variants() {
  auto variants = registry().of<TransposeOperation>();
  for (const auto& product : registry().of<SpmvOperation<double>>()) {
    if (product.peer) variants.push_back(on_transposed_copy(product));
  }
  return variants;
}

std::vector<Group> transposed_groups(const Settings& settings) {
  if (settings.in_float()) GivenOption(settings, "transpose").refuse("it is measured in double alone");
  std::vector<Group> groups;
  for (const auto& spec : inputs(settings)) {
    GroupOf<TransposeProblem> group(spec, settings);
    for (const auto& variant : transposing_variants())
      group.add("spmv-transpose", {Operation::product}, variant, &TransposeProblem::prepare);
    groups.push_back(group);
  }
  return groups;
}

template <class T>
std::vector<Group> groups_in(const Settings& settings) {
  std::vector<Group> groups;
  for (const auto& spec : inputs(settings)) {
    GroupOf<SpmvProblem<T>> group(spec, settings);
    for (const auto& variant : registry().of<SpmvOperation<T>>())
      group.add("spmv", {Operation::product}, variant, &SpmvProblem<T>::prepare);
    groups.push_back(group);
  }
  return groups;
}

std::vector<Group> groups(const Settings& settings) {
  if (GivenOption(settings, "transpose")) return transposed_groups(settings);
  return settings.in_float() ? groups_in<float>(settings) : groups_in<double>(settings);
}

}  // namespace

Suite spmv_suite() {
  Suite suite("spmv", "y = Ax for a sparse matrix", groups);
  suite.options = {{"transpose", "", "Multiply by the transpose"}};
  suite.by_default = true;
  suite.reorder = suite.precision = Response::follows;
  suite.variants = listed(registry().of<SpmvOperation<double>>());
  suite.selftest.matrices = {
      "stencil:points=5,n=1101", "fem:nodes=3000",          "fem:nodes=30000,numbering=scattered",
      "circuit:n=100000",        "rmat:scale=14,degree=20", "random:n=3000000,degree=1"};
  suite.selftest.wide_offsets = true;
  suite.selftest.flags = {"transpose"};
  return suite;
}

}  // namespace sparsemark::detail
