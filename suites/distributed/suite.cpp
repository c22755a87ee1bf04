#include <fmt/format.h>

#include <set>

#include "harness/ranks.hpp"
#include "harness/results/text.hpp"
#include "matrices/support/text.hpp"
#include "suites/distributed/cases.hpp"
#include "suites/inputs.hpp"

namespace sparsemark::detail {
namespace {

/// As `--ranks` says, or else the powers of two and then all.
std::set<int> rank_counts(const Settings& settings) {
  std::set<int> counts;
  const GivenOption given(settings, "ranks");
  for (const std::string& item : given.items()) {
    const std::int64_t count = item == "all" ? ranks::count() : parse_whole(item).value_or(0);
    if (count < 1 || count > ranks::count()) {
      given.refuse(fmt::format("give `all`, or counts from 1 to the {} that the job has", ranks::count()));
    }
    counts.insert(static_cast<int>(count));
  }
  if (given) return counts;
  for (int count = 1; count < ranks::count(); count *= 2) counts.insert(count);
  counts.insert(ranks::count());
  return counts;
}

bool with_weak_scaling(const Settings& settings) {
  const GivenOption given(settings, "scaling");
  return !given || given.place_in({"both", "strong"}) == 0;
}

/// For a rank that sits a case out. It keeps in step with the harness, which waits for all.
Prepared idle(bool resets) {
  Prepared prepared{{}, [] {}, [] { return Verdict(); }};
  if (resets) prepared.reset = [] {};
  return prepared;
}

Group group_on(int count, const std::string& spec, const Settings& settings, const std::string& weak_of = "") {
  const auto input = std::make_shared<std::optional<DistributedInput>>();
  const auto load = [=]() -> std::optional<MatrixFacts> {
    std::unique_ptr<Communicator> some = ranks::world().first(count);
    if (!some) return std::nullopt;
    return input->emplace(std::move(some), spec, settings).facts();
  };
  Group group{spec, 0, load};
  Parameters parameters{{"ranks", std::to_string(count)}};
  if (!weak_of.empty()) parameters.emplace_back("weak_of", weak_of);
  const auto add = [&](const std::string& kernel, const Meaning& meaning, const auto& variants) {
    for (const auto& variant : variants) {
      if (variant.peer && !weak_of.empty()) continue;
      const auto prepare = [=] {
        return *input ? (*input)->prepare(variant) : idle(meaning.operation == Operation::iteration);
      };
      group.cases.push_back({kernel, variant.name, variant.peer, prepare, parameters, meaning});
    }
  };
  add("spmv", {Operation::product}, registry().of<DistributedProduct>());
  add("cg", {Operation::iteration, "none"}, registry().of<DistributedCg>());
  return group;
}

std::vector<Group> distributed_groups(const Settings& settings) {
  const std::set<int> counts = rank_counts(settings);
  const bool weak = with_weak_scaling(settings);
  std::vector<Group> groups;
  if (ranks::count() > 1) groups = {message_group(1), message_group(1 << 16)};
  const std::vector<std::string> defaults{settings.full() ? "set:regular-large" : "stencil:points=7,n=140,shift=0.001"};
  for (const std::string& spec : matrices_of(settings, defaults, SetValues::positive_definite)) {
    for (const int count : counts) groups.push_back(group_on(count, spec, settings));
    // The matrix as named is that of the most ranks, so a weak series never needs more memory than the strong one.
    const int most = *counts.rbegin();
    for (const int count : counts) {
      const std::string smaller = weak && count < most ? scaled_spec(spec, 1.0 * count / most) : "";
      if (!smaller.empty()) groups.push_back(group_on(count, smaller, settings, spec));
    }
  }
  return groups;
}

}  // namespace

Suite distributed_suite() {
  Suite suite("distributed", "SpMV and CG with the rows split among MPI ranks", distributed_groups);
  suite.options = {
      {"ranks", "COUNTS", "How many of the ranks to use, such as 1,4,all; by default the powers of two, and all"},
      {"scaling", "KIND", "strong, or both (the default): also weak scaling, on smaller forms of generated matrices"}};
  suite.reorder = Response::follows;
  suite.on_ranks = true;
  suite.variants = listed(registry().of<DistributedProduct>(), "spmv");
  for (const ListedVariant& one : listed(registry().of<DistributedCg>(), "cg")) suite.variants.push_back(one);
  suite.conclude = conclude_distributed;
  suite.table.headings["ranks"] = [](const std::string& count) { return counted(std::stoul(count), "rank"); };
  suite.table.headings["weak_of"] = [](const std::string& /*spec*/) { return "weak scaling"; };
  return suite;
}

}  // namespace sparsemark::detail
