#include <fmt/format.h>
#include <fmt/ranges.h>
#include <cmath>

#include "harness/results/text.hpp"
#include "matrices/errors.hpp"
#include "suites/coschedule/logic/interval.hpp"
#include "suites/coschedule/workload.hpp"
#include "suites/inputs.hpp"

namespace sparsemark::detail {
namespace coschedule {
namespace {

/// The order of the jobs hardly bears on `sequential`, and none on a job alone.
constexpr int few_samples = 3;
constexpr int use_bins = 80;

/// Fewer digits keep a result file small.
double rounded(double value, double scale) { return std::round(value * scale) / scale; }

Trace trace_alone(const Workload& workload, int kind) {
  Trace trace;
  for (int launch = 0; launch < launch_sizes; ++launch) {
    const Alone& alone = workload.examined(kind).profile.launches[launch];
    trace.series["launch_size"].push_back(workload.kind(kind).sizes[launch]);
    trace.series["launch_seconds"].push_back(rounded(alone.seconds, 1e9));
    trace.series["launch_compute"].push_back(rounded(alone.use.compute, 1e4));
    trace.series["launch_memory"].push_back(rounded(alone.use.memory, 1e4));
    trace.series["launch_occupancy"].push_back(rounded(alone.use.occupancy, 1e4));
    if (kind >= workload.pooled() || workload.streams() == 1) continue;
    const Slowdowns& slowdowns = workload.catalogue().slowdowns;
    const int form = Form{kind, launch}.index();
    trace.series["slowdown_alone"].push_back(rounded(slowdowns.alone[form], 1e3));
    for (const double slowdown : slowdowns.beside[form])
      trace.series["slowdown_beside"].push_back(rounded(slowdown, 1e3));
  }
  return trace;
}

Prepared prepare_alone(const Workload& workload, int kind) {
  const JobProfile& job = workload.examined(kind).profile;
  const Use use = job.best().use;
  Prepared prepared{{job.flops, job.bytes, job.bytes, 0},
                    [&workload, kind] { workload.queue_alone(kind); },
                    [&workload, kind] { return workload.examined(kind).verdict; },
                    fmt::format("{}-bound", name_of(job.bound()))};
  prepared.samples = few_samples;
  prepared.counters = [use, kind, rival = workload.rival_seconds(kind)] {
    Counters counters{{"kind", kind}, {"compute", use.compute}, {"memory", use.memory}, {"occupancy", use.occupancy}};
    if (rival) counters["in_turn_seconds"] = *rival;
    return counters;
  };
  prepared.trace = [&workload, kind] { return trace_alone(workload, kind); };
  return prepared;
}

/// A span is a run of one job's steps at one launch size.
Trace trace_pool(const Timeline& timeline, const Workload& workload) {
  Trace trace;
  for (std::size_t job = 0; job < timeline.size(); ++job) {
    const Course& course = timeline[job];
    double start = course.start;
    for (std::size_t step = 0; step < course.step_ends.size(); ++step) {
      const int launch = course.step_launches[step];
      if (step + 1 < course.step_ends.size() && course.step_launches[step + 1] == launch) continue;
      trace.series["span_job"].push_back(job);
      trace.series["span_kind"].push_back(course.kind);
      trace.series["span_stream"].push_back(course.stream);
      trace.series["span_size"].push_back(workload.kind(course.kind).sizes[launch]);
      trace.series["span_start"].push_back(rounded(start, 1e7));
      trace.series["span_end"].push_back(rounded(start = course.step_ends[step], 1e7));
    }
  }
  for (const Use& use : use_over_time(timeline, workload.catalogue(), use_bins)) {
    trace.series["compute_use"].push_back(rounded(use.compute, 1e3));
    trace.series["memory_use"].push_back(rounded(use.memory, 1e3));
  }
  return trace;
}

/// The k-th timed run of every policy gets the same shuffle. Every run's answers are checked.
Prepared prepare_pool(const Workload& workload, int size, MakePolicy make_policy, const Options& options) {
  const bool sequential = make_policy == sequential_policy;
  const Catalogue& catalogue = workload.catalogue();
  const auto run_shuffle = [=, &workload, &catalogue](std::uint64_t seed) {
    const auto policy = make_policy(catalogue, {options.policy.alpha, options.policy.gamma, seed});
    return workload.run(shuffled_pool(size, workload.pooled(), seed), *policy, sequential);
  };
  const auto timelines = std::make_shared<std::vector<Timeline>>();
  Prepared prepared;
  prepared.verify = [=] { return Verdict{0, run_shuffle(0).problem}; };
  prepared.run = [=] {
    Outcome outcome = run_shuffle(timelines->size() + 1);
    if (!outcome.problem.empty()) throw std::runtime_error("in a timed pool, " + outcome.problem);
    timelines->push_back(std::move(outcome.timeline));
  };
  prepared.samples = sequential ? std::min(options.shuffles, few_samples) : options.shuffles;
  if (!sequential && workload.streams() == 1) prepared.plan = "in turn, because " + workload.in_turn();

  const Pool pool = shuffled_pool(size, workload.pooled(), 0);
  for (const int kind : pool) {
    prepared.work.flops += catalogue.jobs[kind].flops;
    prepared.work.effective_bytes = prepared.work.moved_bytes += catalogue.jobs[kind].bytes;
  }
  prepared.counters = [=, &workload, &catalogue] {
    return Counters{{"jobs", size},
                    {"streams", sequential ? 1 : workload.streams()},
                    {"lower_bound_seconds", lower_bound(pool, catalogue)},
                    {"roof_bytes_per_second", catalogue.bytes_per_second},
                    {"peak_flops_per_second", catalogue.flops_per_second}};
  };
  prepared.trace = [=, &workload] {
    const auto median = timelines->begin() + timelines->size() / 2;
    std::nth_element(timelines->begin(), median, timelines->end(),
                     [](auto& a, auto& b) { return makespan(a) < makespan(b); });
    return trace_pool(*median, workload);
  };
  return prepared;
}

/// What the groups share. The first of them to run makes it.
struct Shared {
  struct System {
    int kind = 0;
    MatrixFacts facts{};
    std::string unfit{};  ///< why the pools go without it, if they do
  };

  std::optional<Workload> workload;
  std::map<std::string, System> systems;

  void load(const Options& options, const Settings& settings) {
    if (workload) return;
    std::vector<JobKind> kinds = options.matrices.empty() ? make_kinds(options) : std::vector<JobKind>();
    for (const std::string& spec : options.matrices) {
      try {
        HostMatrix a = load_as_measured(spec, settings);
        systems[spec] = {static_cast<int>(kinds.size()), facts_of(spec, a)};
        kinds.push_back(solve_job(spec, std::move(a)));
      } catch (const UnsupportedInput& cause) {
        systems[spec].unfit = cause.what();
      }
    }
    const int pooled = static_cast<int>(kinds.size()) - (options.matrices.empty() ? 1 : 0);
    if (pooled > 0) workload.emplace(std::move(kinds), pooled, options, settings);
  }
};

}  // namespace
}  // namespace coschedule

std::vector<Group> coschedule_groups(const Settings& settings) {
  using namespace coschedule;
  const Options options = read_options(settings);
  const auto shared = std::make_shared<Shared>();
  const auto load = [=] {
    shared->load(options, settings);
    if (!shared->workload) throw UnsupportedInput("CG solves none of the matrices");
    return std::nullopt;
  };

  std::vector<Group> groups;
  for (const std::string& spec : options.matrices) {
    const auto load_system = [=] {
      shared->load(options, settings);
      const Shared::System& system = shared->systems.at(spec);
      if (!system.unfit.empty()) throw UnsupportedInput(system.unfit);
      return system.facts;
    };
    const auto prepare = [=] { return prepare_alone(*shared->workload, shared->systems.at(spec).kind); };
    groups.push_back({spec, 0, load_system});
    groups.back().cases.push_back({"alone", "cg-jacobi", false, prepare});
  }
  if (groups.empty()) {
    groups.push_back({"each job", 0, load});
    for (const std::string& name : job_names(options)) {
      const int kind = static_cast<int>(groups[0].cases.size());
      groups[0].cases.push_back({"alone", name, false, [=] { return prepare_alone(*shared->workload, kind); }});
    }
  }
  for (const int size : options.pools) {
    groups.push_back({fmt::format("{} job{}", size, size == 1 ? "" : "s"), 0, load});
    for (const auto& policy : policies) {
      groups.back().cases.push_back(
          {"pool", policy.first, false, [=] { return prepare_pool(*shared->workload, size, policy.second, options); }});
    }
  }
  return groups;
}

namespace {

std::vector<double> samples_of(const Row& row) {
  std::vector<double> seconds;
  seconds.reserve(row.samples.size());
  for (const Sample& sample : row.samples) seconds.push_back(sample.seconds);
  return seconds;
}

/// The interval of a speed-up sets each end of one makespan's against the far end of the other's.
void add_speedup(Row& row, const Row& baseline) {
  const std::string name = "over_" + baseline.variant;
  row.counters[name] = baseline.seconds() / row.seconds();
  row.counters[name + "_low"] = baseline.counters.at("low_seconds") / row.counters.at("high_seconds");
  row.counters[name + "_high"] = baseline.counters.at("high_seconds") / row.counters.at("low_seconds");
}

std::string answer(const Rows& rows) {
  const Row& best = *fastest(rows, [](const Row&) { return true; });
  for (const Row* row : rows) {
    if (row->plan) return fmt::format("The jobs ran {}. So the policies differ only in their order.", *row->plan);
  }
  const auto tied = tied_with(best, rows, [](const Row&) { return true; });
  std::string text = fmt::format("{} {}, in {}", fmt::join(tied, " and "), tied.size() > 1 ? "tie" : "ends soonest",
                                 duration_text(best.seconds()));
  for (const std::string baseline : {"sequential", "random"}) {
    const std::string name = "over_" + baseline;
    if (best.counters.find(name) == nullptr) continue;
    text += fmt::format(", {:.2f}x {} ({:.2f} to {:.2f})", best.counters.at(name), baseline,
                        best.counters.at(name + "_low"), best.counters.at(name + "_high"));
  }
  return text + fmt::format(". The lower bound is {}.", duration_text(best.counters.at("lower_bound_seconds")));
}

}  // namespace

void conclude_coschedule(const Review& review) {
  const auto by_name = review.by_matrix();
  std::vector<std::pair<std::string, Rows>> pools(by_name.begin(), by_name.end());
  // In the order of the rows, so that 8 jobs come before 16.
  std::sort(pools.begin(), pools.end(), [](auto& a, auto& b) { return a.second[0] < b.second[0]; });
  for (const auto& [pool, all_rows] : pools) {
    std::map<int, Rows> by_threads;
    for (Row* row : all_rows) {
      if (row->kernel != "pool") continue;
      const auto [low, high] = coschedule::median_interval(samples_of(*row));
      row->counters["low_seconds"] = low;
      row->counters["high_seconds"] = high;
      by_threads[row->host_threads].push_back(row);
    }
    for (const auto& [threads, rows] : by_threads) {
      for (const char* name : {"sequential", "random"}) {
        const Row* baseline = fastest_of(rows, name);
        for (Row* row : rows) {
          if (baseline != nullptr && row != baseline) add_speedup(*row, *baseline);
        }
      }
    }
    if (!by_threads.empty()) review.say(pool, answer(by_threads.rbegin()->second));
  }
}

Suite coschedule_suite() {
  Suite suite("coschedule", "how much sooner a batch of jobs ends when they share the device", coschedule_groups);
  suite.options = coschedule::suite_options();
  suite.conclude = conclude_coschedule;
  suite.selftest.matrices.clear();
  suite.selftest.options = {{"job-sizes", "tiny"}, {"pools", "16"}, {"shuffles", "1"}};
  return suite;
}

}  // namespace sparsemark::detail
