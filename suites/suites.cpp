#include "suites/suites.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <set>

#include "matrices/errors.hpp"

namespace sparsemark::detail {

const std::vector<Suite>& suites() {
  static const std::vector<Suite> table{
      {"ceilings", "bandwidth over working-set size, peak flops, the link to the GPU, launch latency", ceilings_groups,
       true},
      {"spmv", "y = Ax for a sparse matrix", spmv_groups, true},
      {"vector", "dot and axpy", vector_groups, true},
      {"cg", "one iteration of conjugate gradients, plain and with Jacobi", cg_groups, true},
  };
  return table;
}

namespace {

std::regex variant_pattern(const std::string& text) {
  try {
    return std::regex(text, std::regex::icase);
  } catch (const std::regex_error&) {
    throw InputError(fmt::format("--variant {}: not a regular expression", text));
  }
}

template <class Items, class Predicate>
void erase_if(Items& items, const Predicate& unwanted) {
  items.erase(std::remove_if(items.begin(), items.end(), unwanted), items.end());
}

}  // namespace

std::vector<Group> plan_run(const Settings& settings) {
  const std::regex pattern = variant_pattern(settings.variant);
  std::vector<Group> groups;
  std::set<std::string> offered;
  for (const Suite& suite : suites()) {
    const bool roofs = suite.name == "ceilings";
    const bool named = std::count(settings.suites.begin(), settings.suites.end(), suite.name) > 0;
    if (!named && !(roofs && settings.ceilings)) continue;
    for (Group& group : suite.groups(settings)) {
      // Every roof is the best of several kernels, so none of those is left out.
      erase_if(group.cases, [&](const Case& one) {
        if (!roofs) offered.insert(one.variant);
        return !roofs && !std::regex_search(one.variant, pattern);
      });
      if (!group.cases.empty()) groups.push_back(std::move(group));
    }
  }
  const auto matches = [&](const std::string& name) { return std::regex_search(name, pattern); };
  if (!offered.empty() && std::none_of(offered.begin(), offered.end(), matches)) {
    throw InputError(fmt::format("--variant {}: matches none of {}", settings.variant, fmt::join(offered, ", ")));
  }
  return groups;
}

}  // namespace sparsemark::detail
