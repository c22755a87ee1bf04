#include "suites/coschedule/logic/executor.hpp"

#include <limits>
#include <numeric>
#include <stdexcept>

namespace sparsemark::detail::coschedule {
namespace {

class Executor {
 public:
  Executor(const Pool& pool, const Catalogue& catalogue, Policy& policy, Streams& streams)
      : catalogue_(catalogue), policy_(policy), streams_(streams), free_(streams.count()), timeline_(pool.size()) {
    for (const int kind : pool) waiting_.push_back({static_cast<int>(waiting_.size()), {kind, 0}});
    std::iota(free_.rbegin(), free_.rend(), 0);
  }

  Timeline run() {
    while (!waiting_.empty() || !running_.empty()) {
      start_jobs();
      feed_until_one_ends();
    }
    return std::move(timeline_);
  }

 private:
  void start_jobs() {
    while (!free_.empty() && !waiting_.empty()) {
      const std::optional<Entry> entry = policy_.next(waiting_, running_);
      if (!entry) break;
      const auto place =
          std::find_if(waiting_.begin(), waiting_.end(), [&](auto& one) { return one.job == entry->job; });
      if (place == waiting_.end()) throw std::logic_error("the policy started a job that is not waiting");
      waiting_.erase(place);
      running_.push_back(*entry);
      feeders_.emplace_back(streams_, free_.back(), entry->job, entry->form.kind, origin_);
      free_.pop_back();
    }
    if (running_.empty()) throw std::logic_error("the policy waits while nothing runs");
    policy_.resize(waiting_, running_);
  }

  void feed_until_one_ends() {
    while (true) {
      bool busy = false;
      for (std::size_t i = 0; i < running_.size(); ++i) {
        const int steps = catalogue_.jobs[running_[i].form.kind].steps;
        busy |= feeders_[i].turn(running_[i].form.launch, steps, steps);
        running_[i].left = 1 - static_cast<double>(feeders_[i].ended()) / steps;
        if (feeders_[i].done(steps)) return end_job(i);
      }
      if (!busy) streams_.idle();
    }
  }

  void end_job(std::size_t i) {
    policy_.ended(running_[i].job);
    timeline_[running_[i].job] = feeders_[i].course();
    free_.push_back(feeders_[i].course().stream);
    running_.erase(running_.begin() + i);
    feeders_.erase(feeders_.begin() + i);
  }

  const Catalogue& catalogue_;
  Policy& policy_;
  Streams& streams_;
  double origin_ = streams_.now();
  Entries waiting_;
  Entries running_;
  std::vector<Feeder> feeders_;  ///< one for each of `running_`
  std::vector<int> free_;
  Timeline timeline_;
};

}  // namespace

Timeline execute(const Pool& pool, const Catalogue& catalogue, Policy& policy, Streams& streams) {
  return Executor(pool, catalogue, policy, streams).run();
}

double makespan(const Timeline& timeline) {
  double last = 0;
  for (const Course& course : timeline) last = std::max(last, course.end());
  return last;
}

std::vector<Use> use_over_time(const Timeline& timeline, const Catalogue& catalogue, int bins) {
  const double width = makespan(timeline) / bins;
  const auto bin_of = [&](double time) { return std::min(static_cast<int>(time / width), bins - 1); };
  std::vector<Use> uses(bins);
  for (const Course& course : timeline) {
    const JobProfile& job = catalogue.jobs[course.kind];
    double begin = course.start;
    for (const double end : course.step_ends) {
      for (int bin = bin_of(begin); bin <= bin_of(end); ++bin) {
        const double inside = std::min(end, (bin + 1) * width) - std::max(begin, bin * width);
        const double jobs_a_second =
            (end > begin ? std::max(0.0, inside) / (end - begin) : 1) / course.step_ends.size() / width;
        uses[bin].compute += jobs_a_second * job.flops / catalogue.flops_per_second;
        uses[bin].memory += jobs_a_second * job.bytes / catalogue.bytes_per_second;
      }
      begin = end;
    }
  }
  return uses;
}

namespace {

/// Whether it has a pace yet. That runs from the end of the first step, which also makes the job's input.
bool has_pace(const Course& course) { return course.step_ends.size() > 2 && course.end() > course.step_ends.front(); }

/// Runs the forms together, each starting over if it ends, and returns the slowdown of each.
std::vector<double> run_together(const std::vector<Form>& forms, const Catalogue& catalogue, Streams& streams,
                                 double window) {
  const int count = static_cast<int>(forms.size());
  const double origin = streams.now();
  std::vector<Feeder> feeders;
  feeders.reserve(count);
  for (int i = 0; i < count; ++i) feeders.emplace_back(streams, i, i, forms[i].kind, origin);
  const auto feed_until = [&](int total, const auto& reached) {
    while (!std::all_of(feeders.begin(), feeders.end(), reached)) {
      bool busy = false;
      for (int i = 0; i < count; ++i)
        busy |= feeders[i].turn(forms[i].launch, total, catalogue.jobs[forms[i].kind].steps);
      if (!busy) streams.idle();
    }
  };

  feed_until(std::numeric_limits<int>::max(), [&](const Feeder& feeder) {
    return !feeder.course().failure.empty() || (has_pace(feeder.course()) && streams.now() - origin >= window);
  });
  // The steps that end later have the device partly to themselves.
  const std::vector<Feeder> together = feeders;
  feed_until(0, [](const Feeder& feeder) { return feeder.done(0); });

  std::vector<double> slowdowns;
  for (int i = 0; i < count; ++i) {
    const JobProfile& job = catalogue.jobs[forms[i].kind];
    if (!feeders[i].course().failure.empty()) throw std::runtime_error(job.name + " " + feeders[i].course().failure);
    const std::vector<double>& ends = together[i].course().step_ends;
    slowdowns.push_back((ends.back() - ends.front()) / (ends.size() - 1) / (job.best().seconds / job.steps));
  }
  return slowdowns;
}

}  // namespace

Slowdowns measure_slowdowns(const Catalogue& catalogue, Streams& streams, double window) {
  const int forms = static_cast<int>(catalogue.jobs.size()) * launch_sizes;
  const auto form = [](int index) { return Form{index / launch_sizes, index % launch_sizes}; };
  Slowdowns slowdowns{{}, std::vector(forms, std::vector<double>(forms))};
  for (int a = 0; a < forms; ++a) {
    slowdowns.alone.push_back(run_together({form(a)}, catalogue, streams, window)[0]);
    for (int b = 0; b <= a; ++b) {
      const std::vector<double> pair = run_together({form(a), form(b)}, catalogue, streams, window);
      slowdowns.beside[b][a] = pair[1];
      // Twins need not share evenly, and what counts is their throughput.
      slowdowns.beside[a][b] = a == b ? 2 / (1 / pair[0] + 1 / pair[1]) : pair[0];
    }
  }
  return slowdowns;
}

}  // namespace sparsemark::detail::coschedule
