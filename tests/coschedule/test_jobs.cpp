#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <thread>

#include "matrices/spec.hpp"
#include "suites/coschedule/queues.hpp"
#include "suites/coschedule/workload.hpp"

namespace sparsemark::detail::coschedule {
namespace {

Options tiny() {
  Options options;
  options.sizes = &job_sizes[2];
  return options;
}

const Catalogue unit_ceilings{{}, 1, 1};

/// The same job, with `hook(launch, step, queue)` in place of each step.
template <class Hook>
JobKind hooked(JobKind kind, const Hook& hook) {
  kind.make = [hook, make = kind.make] {
    Job job = make();
    job.queue = [hook, queue = job.queue](const Launch& launch, int step) { hook(launch, step, queue); };
    return job;
  };
  return kind;
}

TEST(CoscheduleJobs, EachMatchesTheHostAndIsCaughtIfItLosesAStep) {
  const std::vector<JobKind> kinds = make_kinds(tiny());
  std::vector<std::string> names;
  std::vector<std::uint64_t> digests;
  for (const JobKind& kind : kinds) {
    SCOPED_TRACE(kind.name);
    const Examined examined = examine(kind, kind.make(), unit_ceilings);
    EXPECT_EQ(examined.verdict.problem, "");
    names.push_back(kind.name);
    digests.push_back(examined.digest);

    const JobKind lazy = hooked(kind, [last = kind.steps - 1](const Launch& launch, int step, const auto& queue) {
      if (step != last) queue(launch, step);
    });
    EXPECT_NE(examine(lazy, lazy.make(), unit_ceilings).verdict.problem, "");
  }
  EXPECT_EQ(names, job_names(tiny()));
  EXPECT_EQ(digests.front(), digests.back()) << "splitting the gather changes no bit";
}

TEST(CoscheduleJobs, ASolveMeetsItsToleranceAtEverySizeAndNeedsEveryStep) {
  const std::string spec = "poisson:dim=2,n=120";
  const JobKind kind = solve_job(spec, load_matrix(spec));
  ASSERT_GT(kind.steps, 1);
  EXPECT_EQ(examine(kind, kind.make(), unit_ceilings).verdict.problem, "");
  const JobKind lazy = hooked(kind, [](const Launch& launch, int step, const auto& queue) {
    if (step != 1) queue(launch, step);
  });
  EXPECT_NE(examine(lazy, lazy.make(), unit_ceilings).verdict.problem, "");
}

TEST(CoscheduleJobs, JobsInTurnGiveWayToARivalWhoseAnswerIsCheckedToo) {
  JobKind kind = add_job(*tiny().sizes);
  kind.rivals = {[] {
    const device::Vector zeros(8);
    return Job{[zeros](const Launch&, int) {}, zeros.data(), zeros.size(),
               [](const auto& run) {
                 run(1);
                 return Verdict{0, "it did nothing"};
               }};
  }};
  const Workload workload({kind}, 1, tiny(), {});
  EXPECT_EQ(workload.run({0}, *sequential_policy(workload.catalogue(), {}), true).problem,
            "job 1, vector-add, is wrong even alone: it did nothing");
}

TEST(CoscheduleJobs, AnAnswerThatDependsOnTheLaunchSizeIsWrong) {
  const JobKind kind = hooked(add_job(*tiny().sizes), [](const Launch& launch, int step, const auto& queue) {
    if (launch.size != 0.25 || step != 1) queue(launch, step);
  });
  EXPECT_EQ(examine(kind, kind.make(), unit_ceilings).verdict.problem, "the answer changes at launch size 0.25");
}

TEST(CoscheduleJobs, APoolNamesTheJobThatFailsOrGoesWrongAndRunsTheRest) {
  enum class Fault { none, throws, skips } fault = Fault::none;
  std::atomic<int> searches_ended = 0;
  const JobKind search = search_job(*tiny().sizes);
  const JobKind counted = hooked(search, [&](const Launch& launch, int step, const auto& queue) {
    queue(launch, step);
    searches_ended += step == search.steps - 1;
  });
  const JobKind faulty = hooked(add_job(*tiny().sizes), [&](const Launch& launch, int step, const auto& queue) {
    if (step == 1 && fault == Fault::throws) throw std::runtime_error("no launch");
    if (step != 1 || fault == Fault::none) queue(launch, step);
  });
  const Workload workload({counted, faulty}, 2, tiny(), {});

  for (const auto& [name, make] : policies) {
    for (const auto& [planted, problem] :
         {std::pair(Fault::throws, "job 2, vector-add, failed: no launch"),
          std::pair(Fault::skips, "job 2, vector-add, did not give the answer that it gives alone"),
          std::pair(Fault::none, "")}) {
      fault = planted;
      searches_ended = 0;
      EXPECT_EQ(workload.run({0, 1, 0, 0, 0}, *make(workload.catalogue(), {}), false).problem, problem) << name;
      EXPECT_EQ(searches_ended, 4) << name;
    }
  }
}

TEST(CoscheduleJobs, ThreadQueuesRunAtOnceAndInOrderAndPassOnFailures) {
  const auto first = make_thread_queue(whole_device(), 0, 1);
  const auto second = make_thread_queue(whole_device(), 0, 1);
  std::promise<void> gate;
  const std::future<void> opened = gate.get_future();
  std::string order;
  first->push([&](const Instance&) { opened.wait(), order += 'a'; }, false);
  first->push([&](const Instance&) { order += 'b', throw std::runtime_error("a fault"); }, false);
  EXPECT_FALSE(first->retire());
  second->push([&](const Instance&) { order += 'c', gate.set_value(); }, false);
  const auto await = [](Queue& queue) {
    while (!queue.retire()) std::this_thread::yield();
  };
  await(*first);
  EXPECT_THROW(await(*first), std::runtime_error);
  await(*second);
  EXPECT_EQ(order, "cab");
}

}  // namespace
}  // namespace sparsemark::detail::coschedule
