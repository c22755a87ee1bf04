#include <gtest/gtest.h>

#include <algorithm>

#include "suites/coschedule/logic/budget.hpp"
#include "tests/coschedule/simulator.hpp"

namespace sparsemark::detail::coschedule {
namespace {

enum Kind { memory, compute, latency };

const Catalogue& three_kinds() {
  static const Catalogue catalogue =
      catalogue_of({profile_of(1, {0.05, 0.8, 1}), profile_of(1, {0.8, 0.05, 0.5}), profile_of(1, {0.05, 0.05, 0.1})});
  return catalogue;
}

/// The kinds and launch sizes that a policy starts before it waits, with no limit on the streams.
std::vector<std::pair<int, int>> started(Policy& policy, const Pool& pool) {
  Entries waiting;
  for (const int kind : pool) waiting.push_back({static_cast<int>(waiting.size()), {kind, 0}});
  Entries running;
  std::vector<std::pair<int, int>> forms;
  while (const auto entry = waiting.empty() ? std::nullopt : policy.next(waiting, running)) {
    waiting.erase(std::find_if(waiting.begin(), waiting.end(), [&](auto& one) { return one.job == entry->job; }));
    running.push_back(*entry);
    forms.emplace_back(entry->form.kind, entry->form.launch);
  }
  return forms;
}

std::vector<std::pair<int, int>> resource_aware(const Pool& pool, const PolicyOptions& options = {}) {
  return started(*resource_aware_policy(three_kinds(), options), pool);
}

using Forms = std::vector<std::pair<int, int>>;

TEST(CoschedulePolicies, JobsAreClassedByTheirLargerUse) {
  EXPECT_EQ(bound_of({0.5, 0.4}), Bound::compute);
  EXPECT_EQ(bound_of({0.1, 0.4}), Bound::memory);
  EXPECT_EQ(bound_of({0.3, 0.3, 1}), Bound::latency);
}

TEST(CoschedulePolicies, AShuffleKeepsTheMixAndDependsOnItsSeed) {
  const Pool pool = shuffled_pool(20, 8, 1);
  for (int kind = 0; kind < 8; ++kind) EXPECT_EQ(std::count(pool.begin(), pool.end(), kind), kind < 4 ? 3 : 2);
  EXPECT_EQ(pool, shuffled_pool(20, 8, 1));
  EXPECT_NE(pool, shuffled_pool(20, 8, 2));
}

TEST(CoschedulePolicies, TheBaselinesTakeTheBestLaunchSize) {
  JobProfile narrow = profile_of(1, {});
  narrow.launches[1].seconds = 0.5;
  const Catalogue catalogue = catalogue_of({narrow});
  EXPECT_NEAR(makespan(simulate(sequential_policy, {0, 0, 0, 0}, catalogue)), 2, 1e-9);
  EXPECT_NEAR(makespan(simulate(fifo_policy, {0, 0, 0, 0}, catalogue)), 1, 1e-9);
  EXPECT_NEAR(makespan(simulate(random_policy, {0, 0, 0, 0}, catalogue, 4)), 0.5, 1e-9);
}

TEST(CoschedulePolicies, FifoKeepsTheOrderAndRandomDrawsItsOwn) {
  const Pool pool{latency, memory, compute};
  EXPECT_EQ(started(*fifo_policy(three_kinds(), {}), pool), (Forms{{latency, 0}, {memory, 0}, {compute, 0}}));
  std::set<Forms> orders;
  for (std::uint64_t seed = 0; seed < 60; ++seed)
    orders.insert(started(*random_policy(three_kinds(), {0, 0, seed}), pool));
  EXPECT_EQ(orders.size(), 6U);
}

TEST(CoschedulePolicies, TheLedgerScalesOccupancyAndGetsSharesBack) {
  ResourceBudget budget(0.3);
  EXPECT_TRUE(budget.fits({0, 1.4, 1}));
  for (int job = 0; job < 3; ++job) budget.take(job, {0.1, 0.2, 1});
  EXPECT_FALSE(budget.fits({0, 0, 0.4}));
  EXPECT_FALSE(budget.fits({0, 0.5, 0}));
  EXPECT_FALSE(budget.fits({0.8, 0, 0}));
  EXPECT_TRUE(budget.fits({0.6, 0.3, 0.3}));
  EXPECT_NEAR(budget.mean().memory, 0.2, 1e-12);
  budget.give_back(1);
  EXPECT_TRUE(budget.fits({0.7, 0.5, 1}));
}

TEST(CoschedulePolicies, InBalanceResourceAwareTakesLatencyThenComputeThenMemory) {
  EXPECT_EQ(resource_aware({memory, compute, latency}), (Forms{{latency, 0}, {compute, 0}, {memory, 0}}));
}

TEST(CoschedulePolicies, OutOfBalanceResourceAwareTakesTheLessUsedResourceOrWaits) {
  EXPECT_EQ(resource_aware({compute, compute, memory}), (Forms{{compute, 0}, {memory, 0}}));
  EXPECT_EQ(resource_aware({memory, memory}), (Forms{{memory, 0}}));
}

TEST(CoschedulePolicies, ResourceAwareChoosesTheLaunchSizeFromWhatIsLeft) {
  EXPECT_EQ(resource_aware({memory, memory, memory}, {1, 0.3}), (Forms{{memory, 0}, {memory, 2}}));
  EXPECT_EQ(resource_aware({memory, compute}, {0.5, 1}), (Forms{{compute, 0}, {memory, 1}}));
}

TEST(CoschedulePolicies, TheInformedPoliciesOverlapWhatFifoQueuesUp) {
  const Pool pool{memory, memory, compute, compute};
  EXPECT_NEAR(makespan(simulate(fifo_policy, pool, three_kinds(), 2)), 3.2, 1e-9);
  EXPECT_NEAR(makespan(simulate(resource_aware_policy, pool, three_kinds(), 2)), 2, 1e-9);
  EXPECT_NEAR(makespan(simulate(pair_aware_policy, pool, three_kinds(), 2)), 2, 1e-9);
}

TEST(CoschedulePolicies, PairAwareKeepsApartJobsThatClashWhateverTheirProfiles) {
  Catalogue catalogue = three_kinds();
  for (int a = 0; a < launch_sizes; ++a) {
    for (int b = 0; b < launch_sizes; ++b) {
      catalogue.slowdowns.beside[Form{memory, a}.index()][Form{compute, b}.index()] = 5;
      catalogue.slowdowns.beside[Form{compute, b}.index()][Form{memory, a}.index()] = 5;
    }
  }
  EXPECT_EQ(started(*pair_aware_policy(catalogue, {}), {memory, compute}).size(), 1U);
  EXPECT_EQ(started(*pair_aware_policy(three_kinds(), {}), {memory, compute}).size(), 2U);
}

TEST(CoschedulePolicies, PairAwareWidensAJobWhenItsCompanionEnds) {
  Catalogue catalogue = catalogue_of({profile_of(4, {0, 0.8}, 80), profile_of(1, {0.8, 0})});
  for (int b = 0; b < launch_sizes; ++b)
    catalogue.slowdowns.beside[Form{compute, b}.index()][Form{memory, 0}.index()] = 50;
  const Timeline timeline = simulate(pair_aware_policy, {memory, compute}, catalogue);
  EXPECT_EQ(timeline[0].step_launches.front(), 1);
  EXPECT_EQ(timeline[0].step_launches.back(), 0);
}

// Narrow, the guest costs its host nothing. Wide, it makes more throughput at once, but delays the host and so the end.
TEST(CoschedulePolicies, PairAwareDoesNotHurryWorkThatCanHide) {
  Catalogue catalogue = catalogue_of({profile_of(8, {0, 0.8}), profile_of(1, {0.8, 0})});
  for (int a = 0; a < launch_sizes; ++a)
    catalogue.slowdowns.beside[Form{memory, a}.index()][Form{compute, 0}.index()] = 1.5 * (1 << a);
  EXPECT_EQ(started(*pair_aware_policy(catalogue, {}), {memory, compute}).back(), (std::pair<int, int>(compute, 1)));
}

TEST(CoschedulePolicies, PairAwareStartsTheLongestOfManySmallJobsFirst) {
  const Catalogue catalogue = catalogue_of({profile_of(1, {0.01, 0.02}), profile_of(6, {0.01, 0.02})});
  Pool pool(30, 0);
  pool.insert(pool.end(), {1, 1});
  EXPECT_NEAR(makespan(simulate(pair_aware_policy, pool, catalogue, 8)), 6, 1e-9);
  EXPECT_NEAR(makespan(simulate(fifo_policy, pool, catalogue, 8)), 9, 1e-9);
}

TEST(CoschedulePolicies, PairAwareDoesNotPutAShortJobOffUntilTheLongestHasEnded) {
  Catalogue catalogue = catalogue_of({profile_of(20, {0.01, 0.02}), profile_of(1, {0, 0.8})});
  for (int a = 0; a < launch_sizes; ++a) {
    for (int b = 0; b < launch_sizes; ++b)
      catalogue.slowdowns.beside[Form{0, a}.index()][Form{1, b}.index()] = 1.2 * (1 << a);
  }
  EXPECT_EQ(started(*pair_aware_policy(catalogue, {}), {0, 1}).size(), 2U);
  EXPECT_LT(makespan(simulate(pair_aware_policy, {0, 1}, catalogue)), 20.9);
}

TEST(CoschedulePolicies, PairAwareNeverLeavesTheBusiestClassWaiting) {
  const Pool pool{compute, latency, latency, memory, memory, memory, memory};
  const Timeline timeline = simulate(pair_aware_policy, pool, three_kinds(), 2);
  EXPECT_NEAR(makespan(timeline), 4, 1e-9);
}

}  // namespace
}  // namespace sparsemark::detail::coschedule
