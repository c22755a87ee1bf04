#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <stdexcept>

#include "suites/coschedule/logic/executor.hpp"

namespace sparsemark::detail::coschedule {

/// A job whose launches, from the widest, take 1, 2 and 4 times `seconds`, on a device whose ceilings are 1.
inline JobProfile profile_of(double seconds, Use use, int steps = 20) {
  JobProfile job{"job", steps, use.compute * seconds, use.memory * seconds};
  for (int launch = 0; launch < launch_sizes; ++launch) {
    const double slower = 1 << launch;
    job.launches[launch] = {seconds * slower, {use.compute / slower, use.memory / slower, use.occupancy / slower}};
  }
  return job;
}

/// A device on a simulated clock. If its running steps ask for more than all of a resource, all slow down alike.
class Simulator : public Streams {
 public:
  Simulator(const Catalogue& catalogue, int streams) : catalogue_(catalogue), queues_(streams) {}

  int count() const override { return static_cast<int>(queues_.size()); }
  double now() const override { return now_; }

  void queue(int stream, const Step& step) override {
    const JobProfile& job = catalogue_.jobs[step.form.kind];
    const Alone& alone = job.launches[step.form.launch];
    queues_[stream].push_back({step, alone.use, alone.seconds / job.steps});
    deepest = std::max(deepest, queues_[stream].size());
    queued[step.job].push_back(step.number);
    if (fail_when_queued.count({step.job, step.number}) > 0) throw std::runtime_error("no launch");
  }

  bool retire(int stream) override {
    const Queued oldest = queues_[stream].at(0);
    if (oldest.seconds_left > 1e-12) return false;
    queues_[stream].pop_front();
    if (fail_when_run.count({oldest.step.job, oldest.step.number}) > 0) throw std::runtime_error("a fault");
    return true;
  }

  /// Moves the clock on to the next end of a step.
  void idle() override {
    Use asked;
    double soonest = 1e300;
    for (const auto& queue : queues_) {
      if (queue.empty()) continue;
      asked = {asked.compute + queue[0].use.compute, asked.memory + queue[0].use.memory};
      soonest = std::min(soonest, queue[0].seconds_left);
    }
    if (soonest == 1e300) throw std::logic_error("waiting for an empty device");
    now_ += soonest * std::max({1.0, asked.compute, asked.memory});
    for (auto& queue : queues_) {
      if (!queue.empty()) queue[0].seconds_left -= soonest;
    }
  }

  bool empty() const {
    return std::all_of(queues_.begin(), queues_.end(), [](const auto& queue) { return queue.empty(); });
  }

  std::set<std::pair<int, int>> fail_when_queued;  ///< jobs and their steps
  std::set<std::pair<int, int>> fail_when_run;
  std::map<int, std::vector<int>> queued;  ///< each job's steps
  std::size_t deepest = 0;

 private:
  struct Queued {
    Step step;
    Use use;
    double seconds_left;
  };

  const Catalogue& catalogue_;
  std::vector<std::deque<Queued>> queues_;
  double now_ = 100;
};

/// With the slowdowns that the simulator gives.
inline Catalogue catalogue_of(std::vector<JobProfile> jobs) {
  Catalogue catalogue{std::move(jobs), 1, 1};
  Simulator device(catalogue, 2);
  catalogue.slowdowns = measure_slowdowns(catalogue, device, 0);
  return catalogue;
}

inline Timeline simulate(MakePolicy make, const Pool& pool, const Catalogue& catalogue, int streams = 3,
                         const PolicyOptions& options = {}) {
  Simulator device(catalogue, streams);
  return execute(pool, catalogue, *make(catalogue, options), device);
}

}  // namespace sparsemark::detail::coschedule
