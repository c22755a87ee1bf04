#include "suites/inputs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <regex>
#include <set>

#include <utility>
#include "harness/device/device.hpp"
#include "harness/format/result_file.hpp"
#include "matrices/errors.hpp"

namespace sparsemark::detail {

namespace {

/// An option that selects cases by a regular expression.
class NameFilter {
 public:
  NameFilter(std::string option, const std::string& text) : given_(std::move(option) + " " + text) {
    try {
      pattern_ = std::regex(text, std::regex::icase);
    } catch (const std::regex_error&) {
      throw InputError(given_ + ": not a regular expression");
    }
  }

  bool takes(const std::string& name) {
    offered_.insert(name);
    const bool taken = std::regex_search(name, pattern_);
    matched_ = matched_ || taken;
    return taken;
  }

  void require_a_match() const {
    if (!matched_ && !offered_.empty())
      throw InputError(fmt::format("{}: matches none of {}", given_, fmt::join(offered_, ", ")));
  }

 private:
  std::string given_;
  std::regex pattern_;
  std::set<std::string> offered_;
  bool matched_ = false;
};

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
    std::vector<std::string>& alike = specs_[as_stored(spec)];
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
  NameFilter kernels("--kernel", settings.kernel);
  NameFilter variants("--variant", settings.variant);
  std::vector<Group> groups;

  Shard shard(settings.shard);
  DistinctNames names;
  std::optional<Suite> probes;
  for (const Suite& suite : suites()) {
    const bool roofs = suite.measures_roofs;

    for (const SuiteOption& option : suite.options) {
      const GivenOption given(settings, option.name);
      if (given && !settings.runs(suite.name)) given.refuse("only the " + suite.name + " suite takes it");
    }
    if (!settings.runs(suite.name) && !(roofs && settings.ceilings)) continue;
    if (!suite.on_gpu && device::is_gpu()) {
      throw InputError(fmt::format("the {} suite studies a CPU against its roofs; use the openmp build", suite.name));
    }
    if (roofs) probes = suite;
    const Parameters changes = changes_to_input(suite, settings);
    for (Group& group : suite.groups(settings)) {
      group.suite = suite.name;
      group.source = std::exchange(group.matrix, names.of(group.matrix));
      for (Case& one : group.cases) one.parameters.insert(one.parameters.end(), changes.begin(), changes.end());
      // Every roof is the best of several kernels, so none of those is left out.
      erase_if(group.cases,
               [&](const Case& one) { return !roofs && !(kernels.takes(one.kernel) && variants.takes(one.variant)); });
      if ((roofs || shard.takes(group)) && !group.cases.empty()) groups.push_back(std::move(group));
    }
  }
  // Other load may lower the roofs while they are probed. So they are probed again at the end, and the best counts.
  if (probes && groups.back().suite != probes->name) {
    for (Group& group : probes->groups(settings)) groups.emplace_back(std::move(group)).suite = probes->name;
  }
  // Later thread counts may offer fewer variants than the first.
  if (settings.worker_threads == settings.threads.front()) {
    kernels.require_a_match();
    variants.require_a_match();
  }
  return groups;
}

void conclude_run(Result& result) {
  for (const Suite& suite : suites()) {
    Review review{result.context, {}, [&](const std::string& matrix, const std::string& text) {
                    result.context.findings.push_back({suite.name, matrix, text});
                  }};
    for (Row& row : result.rows) {
      if (row.suite == suite.name && row.ok()) review.rows.push_back(&row);
    }
    if (suite.conclude) suite.conclude(review);
  }
}

Registry& registry() {
  static Registry all = [] {
    Registry fresh;
    for (const auto list : {operations, peers}) {
      for (const Provider& provider : list()) {
        fresh.adding_peers = !provider.library.empty();
        for (const auto offer : provider.offers) offer(fresh);
      }
    }
    fresh.adding_peers = false;
    return fresh;
  }();
  return all;
}

std::map<std::string, Rows> Review::by_matrix() const {
  std::map<std::string, Rows> groups;
  for (Row* row : rows) groups[row->matrix].push_back(row);
  return groups;
}

Row* fastest(const Rows& rows, const std::function<bool(const Row&)>& wanted) {
  Row* best = nullptr;
  for (Row* row : rows) {
    if (wanted(*row) && (best == nullptr || row->seconds() < best->seconds())) best = row;
  }
  return best;
}

std::vector<std::string> tied_with(const Row& best, const Rows& rows, const std::function<bool(const Row&)>& wanted) {
  std::vector<std::string> names{best.variant};
  const double reach = std::max(best.quantile(0.75), best.samples.size() < 3 ? 1.1 * best.seconds() : 0);
  for (const Row* row : rows) {
    if (row != &best && wanted(*row) && row->quantile(0.25) <= reach) names.push_back(row->variant);
  }
  return names;
}

Row* fastest_of(const Rows& rows, const std::string& variant) {
  return fastest(rows, [&](const Row& row) { return row.variant == variant; });
}

}  // namespace sparsemark::detail
