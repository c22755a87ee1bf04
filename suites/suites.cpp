#include "suites/suites.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <regex>
#include <set>

#include "harness/device/device.hpp"
#include "harness/json.hpp"
#include "matrices/errors.hpp"
#include "suites/given_option.hpp"

namespace sparsemark::detail {

const std::vector<Suite>& suites() {
  constexpr Response follows = Response::follows;
  constexpr Response ignores = Response::ignores;
  constexpr Response refuses = Response::refuses;
  static const std::vector<Suite> table{
      {"ceilings",
       "bandwidth over working-set size, peak flops, the link to the GPU, launch latency",
       ceilings_groups,
       true,
       ignores,
       ignores,
       nullptr,
       nullptr,
       {},
       true},
      {"spmv", "y = Ax for a sparse matrix", spmv_groups, true, follows, follows},
      {"vector", "dot and axpy", vector_groups, true, ignores, follows},
      {"cg", "one iteration of conjugate gradients, plain and with Jacobi", cg_groups, true, follows, follows},
      {"solve", "a whole solve by conjugate gradients, plain and with Jacobi", solve_groups, false, follows, follows},
      {"dense", "matrix products, resident, streamed and split among devices; batched array operations", dense_groups,
       false, ignores, follows, nullptr, conclude_dense, dense_options(), true},
      {"schedule",
       "how CPU threads should share the rows of a product",
       schedule_groups,
       false,
       follows,
       refuses,
       schedule_threads,
       conclude_schedule,
       {},
       false,
       false},
      {"residency", "what it costs to move data between the host and the device", residency_groups, false, refuses,
       refuses, residency_threads, conclude_residency},
      {"mesh",
       "how finite-volume operators should avoid write conflicts",
       mesh_groups,
       false,
       follows,
       refuses,
       nullptr,
       conclude_mesh,
       {{"scratch", "KIB", "the scratch that a team of diagonal-colour may use"}}},
      {"distributed",
       "SpMV and CG with the rows split among MPI ranks",
       distributed_groups,
       false,
       follows,
       refuses,
       nullptr,
       conclude_distributed,
       {{"ranks", "COUNTS", "How many of the ranks to use, such as 1,4,all; by default the powers of two, and all"},
        {"scaling", "KIND",
         "strong, or both (the default): also weak scaling, on smaller forms of generated matrices"}},
       true},
      {"coschedule", "how much sooner a batch of jobs ends when they share the device", coschedule_groups, false,
       refuses, refuses, nullptr, conclude_coschedule, coschedule_options()},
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

/// Deals the inputs out in turn, so that each shard gets large and small ones.
class Shard {
 public:
  explicit Shard(const std::string& text) {
    std::smatch parts;
    if (text.empty()) return;
    if (std::regex_match(text, parts, std::regex("([0-9]{1,6})/([0-9]{1,6})"))) {
      index_ = std::stoi(parts[1]) - 1;
      count_ = std::stoi(parts[2]);
      if (index_ >= 0 && index_ < count_) return;
    }
    throw InputError(fmt::format("--shard {}: give K/N, with K from 1 to N", text));
  }

  bool takes(const Group& group) {
    return places_.emplace(group.input(), places_.size()).first->second % count_ == index_;
  }

 private:
  int index_ = 0;
  int count_ = 1;
  std::map<std::string, int> places_;
};

/// The parameters that mark a suite's rows as measured on a changed input.
Parameters changes_to_input(const Suite& suite, const Settings& settings) {
  Parameters changes;
  const auto add = [&](Response response, const char* option, const std::string& value) {
    if (response == Response::refuses) {
      throw InputError(fmt::format("--{} {}: the {} suite does not take it", option, value, suite.name));
    }
    if (response == Response::follows) changes.emplace_back(option, value);
  };
  if (settings.rcm()) add(suite.reorder, "reorder", settings.reorder);
  if (settings.in_float()) add(suite.precision, "precision", settings.precision);
  return changes;
}

/// A result holds UTF-8, in which two file names that differ only in other bytes read alike. Each but the first of
/// those gets a number.
class DistinctNames {
 public:
  std::string of(const std::string& spec) {
    std::vector<std::string>& alike = specs_[to_text(spec)];
    const auto place = std::find(alike.begin(), alike.end(), spec) - alike.begin();
    if (place == static_cast<std::ptrdiff_t>(alike.size())) alike.push_back(spec);
    return place == 0 ? spec : fmt::format("{} ({})", spec, place + 1);
  }

 private:
  std::map<std::string, std::vector<std::string>> specs_;
};

template <class Items, class Predicate>
void erase_if(Items& items, const Predicate& unwanted) {
  items.erase(std::remove_if(items.begin(), items.end(), unwanted), items.end());
}

}  // namespace

std::vector<Group> plan_run(const Settings& settings) {
  const std::regex pattern = variant_pattern(settings.variant);
  std::vector<Group> groups;
  std::set<std::string> offered;
  Shard shard(settings.shard);
  DistinctNames names;
  for (const Suite& suite : suites()) {
    const bool roofs = suite.name == "ceilings";

    for (const SuiteOption& option : suite.options) {
      const GivenOption given(settings, option.name);
      if (given && !settings.runs(suite.name)) given.refuse("only the " + suite.name + " suite takes it");
    }
    if (!settings.runs(suite.name) && !(roofs && settings.ceilings)) continue;
    if (!suite.on_gpu && device::is_gpu()) {
      throw InputError(fmt::format("the {} suite studies a CPU against its roofs; use the openmp build", suite.name));
    }
    const Parameters changes = changes_to_input(suite, settings);
    for (Group& group : suite.groups(settings)) {
      group.matrix = names.of(group.matrix);
      for (Case& one : group.cases) one.parameters.insert(one.parameters.end(), changes.begin(), changes.end());
      // Every roof is the best of several kernels, so none of those is left out.
      erase_if(group.cases, [&](const Case& one) {
        if (!roofs) offered.insert(one.variant);
        return !roofs && !std::regex_search(one.variant, pattern);
      });
      if ((roofs || shard.takes(group)) && !group.cases.empty()) groups.push_back(std::move(group));
    }
  }
  // Other load may lower the roofs while they are probed. So they are probed again at the end, and the best counts.
  if (!groups.empty() && groups.front().suite == "ceilings" && groups.back().suite != "ceilings") {
    for (Group& group : ceilings_groups(settings)) groups.push_back(std::move(group));
  }
  const auto matches = [&](const std::string& name) { return std::regex_search(name, pattern); };
  // Later thread counts may offer fewer variants than the first.
  if (settings.worker_threads == settings.threads.front() && !offered.empty() &&
      std::none_of(offered.begin(), offered.end(), matches)) {
    throw InputError(fmt::format("--variant {}: matches none of {}", settings.variant, fmt::join(offered, ", ")));
  }
  return groups;
}

void conclude_run(nlohmann::ordered_json& result) {
  for (const Suite& suite : suites()) {
    if (suite.conclude != nullptr) suite.conclude(result);
  }
}

}  // namespace sparsemark::detail
