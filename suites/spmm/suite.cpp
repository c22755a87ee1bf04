#include <set>

#include "operations/spmm/operation.hpp"
#include "suites/inputs.hpp"

namespace sparsemark::detail {
namespace {

std::vector<Group> groups(const Settings& settings) {
  const GivenOption given(settings, "vectors");
  std::set<int> counts;
  for (const std::string& item : given.items()) counts.insert(given.whole(item, 1, 1024));
  if (!given) counts = {4, 8, 32};
  const std::vector<std::string> defaults =
      settings.full()
          ? std::vector<std::string>{"set:regular"}
          : std::vector<std::string>{"stencil:points=7,n=80,values=unsymmetric", "fem:nodes=50000,values=unsymmetric"};
  std::vector<Group> groups;
  for (const auto& spec : matrices_of(settings, defaults, SetValues::unsymmetric)) {
    for (const int count : counts) {
      GroupOf<SpmmProblem> group(spec, settings, count);
      for (const auto& variant : registry().of<SpmmOperation>())
        group.add("spmm-" + std::to_string(count), {Operation::product}, variant, &SpmmProblem::prepare);
      groups.push_back(group);
    }
  }
  return groups;
}

}  // namespace

Suite spmm_suite() {
  Suite suite("spmm", "Y = AX for a sparse matrix and several vectors", groups);
  suite.options = {{"vectors", "COUNTS", "How many vectors; by default 4,8,32"}};
  suite.reorder = Response::follows;
  suite.variants = listed(registry().of<SpmmOperation>());
  suite.selftest.matrices = {"stencil:points=5,n=101", "fem:nodes=1000", "rmat:scale=12,degree=20"};
  suite.selftest.options = {{"vectors", "3,8,19"}};
  return suite;
}

}  // namespace sparsemark::detail
