#include <fmt/format.h>

#include <set>

#include "harness/ranks.hpp"
#include "matrices/support/text.hpp"
#include "peers/petsc/peer.hpp"
#include "suites/distributed/cases.hpp"
#include "suites/given_option.hpp"
#include "suites/inputs.hpp"
#include "suites/suites.hpp"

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
  Group group{"distributed", spec, 0, load};
  Parameters parameters{{"ranks", std::to_string(count)}};
  if (!weak_of.empty()) parameters.emplace_back("weak_of", weak_of);
  const auto add = [&](const std::string& kernel, const auto& variants) {
    for (const auto& variant : variants) {
      if (variant.peer && !weak_of.empty()) continue;
      const auto prepare = [=] { return *input ? (*input)->prepare(variant) : idle(kernel == "cg"); };
      group.cases.push_back({kernel, variant.name, variant.peer, prepare, parameters});
    }
  };
  add("spmv", distributed_variants().spmv);
  add("cg", distributed_variants().cg);
  return group;
}

DistributedVariants own_and_peers() {
  const auto cg = [](bool single_reduction) {
    return
        [=](const MatrixPart& part, Communicator& ranks) { return make_distributed_cg(part, ranks, single_reduction); };
  };
  DistributedVariants all = petsc_variants();
  all.spmv.insert(all.spmv.begin(), {"tuned", "the tuned plan on a rank's own columns, while the halo travels",
                                     make_distributed_product});
  all.cg.insert(all.cg.begin(), {{"tuned", "three fused passes, and two sums across the ranks", cg(false)},
                                 {"single-reduction", "two fused passes, and one sum across the ranks", cg(true)}});
  return all;
}

}  // namespace

DistributedVariants& distributed_variants() {
  static DistributedVariants all = own_and_peers();
  return all;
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

}  // namespace sparsemark::detail
