#include "suites/coschedule/workload.hpp"

#include <fmt/format.h>
#include <chrono>
#include <thread>

#include "harness/profile.hpp"
#include "harness/timing.hpp"
#include "operations/probes/probes.hpp"

namespace sparsemark::detail::coschedule {
namespace {

/// The most `amount` a second in any sample of any case. The ceilings suite verifies these cases.
double best_rate(const Group& group, double Work::*amount, Settings settings) {
  settings.repetitions = 3;
  double best = 0;
  for (const Case& one : group.cases) {
    const Prepared prepared = one.prepare();
    const auto samples = time_in_turn({&prepared}, settings);
    for (const Sample& sample : samples[0]) best = std::max(best, prepared.work.*amount / sample.seconds);
  }
  return best;
}

/// Of the kernels of the first few steps, weighted by their times.
double mean_occupancy(const JobKind& kind, const Job& job, const Instance& instance, double size) {
  std::map<std::string, double> occupancy;
  const Launch launch{instance, size, &occupancy};
  job.queue(launch, 0);
  double sum = 0;
  double total = 0;
  const auto steps = [&] {
    for (int step = std::min(1, kind.steps - 1); step < std::min(kind.steps, 9); ++step) job.queue(launch, step);
  };
  for (const auto& [label, seconds] : profile(steps)) {
    sum += seconds * occupancy[label];
    total += seconds;
  }
  return total > 0 ? sum / total : 0;
}

}  // namespace

Catalogue measure_ceilings(const Sizes& sizes, const Settings& settings) {
  return {{},
          best_rate(flops_group(), &Work::flops, settings),
          best_rate(bandwidth_group(sizes.roof_bytes), &Work::moved_bytes, settings)};
}

void queue_step(const JobKind& kind, const Job& job, const Launch& launch, int step, std::uint64_t* digest) {
  job.queue(launch, step);
  if (step == kind.steps - 1) add_digest(launch, job.answer, job.answer_words, digest);
}

Examined examine(const JobKind& kind, const Job& job, const Catalogue& ceilings) {
  const auto instance = whole_device();
  const Digests digests(1 + launch_sizes);
  Examined examined{{kind.name, kind.steps, kind.flops, kind.bytes}, {}};
  int next = 0;
  examined.verdict = job.verify([&](int end) {
    for (; next < end; ++next) queue_step(kind, job, {*instance}, next, digests.at(launch_sizes));
  });
  examined.digest = digests.read()[launch_sizes];

  for (int launch = 0; launch < launch_sizes; ++launch) {
    const double size = kind.sizes[launch];
    const double occupancy = mean_occupancy(kind, job, *instance, size);
    const double seconds = fenced_seconds([&] {
      for (int step = 0; step < kind.steps; ++step) queue_step(kind, job, {*instance, size}, step, digests.at(launch));
    });
    // The kernels' rates, weighted by their times, come to the whole job's work over its time.
    examined.profile.launches[launch] = {seconds,
                                         {kind.flops / seconds / ceilings.flops_per_second,
                                          kind.bytes / seconds / ceilings.bytes_per_second, occupancy}};
    if (examined.verdict.problem.empty() && digests.read()[launch] != examined.digest) {
      examined.verdict.problem = fmt::format("the answer changes at launch size {}", size);
    }
  }
  return examined;
}

std::vector<std::string> job_names(const Options& options) {
  std::vector<std::string> names{"finite-volume", "stencil-3d", "stencil-2d",         "dense", "vector-add", "bfs",
                                 "k-means",       "cg",         "finite-volume-split"};
  if (options.split_gather) std::swap(names.front(), names.back());
  return names;
}

std::vector<JobKind> make_kinds(const Options& options) {
  const Sizes& sizes = *options.sizes;
  const auto [whole, split] = finite_volume_jobs(sizes);
  std::vector<JobKind> kinds{whole,
                             stencil_job(sizes.stencil_3d),
                             stencil_job(sizes.stencil_2d),
                             dense_job(sizes),
                             add_job(sizes),
                             search_job(sizes),
                             kmeans_job(sizes),
                             cg_job(sizes),
                             split};
  if (options.split_gather) std::swap(kinds.front(), kinds.back());
  return kinds;
}

class Workload::DeviceStreams : public Streams {
 public:
  DeviceStreams(const Workload& workload, const Queues& queues) : of_(workload), queues_(queues) {}

  /// Null if the job itself runs.
  const Rival* rival(int kind) const { return count() == 1 && of_.rivals_[kind] ? &*of_.rivals_[kind] : nullptr; }

  int count() const override { return static_cast<int>(queues_.size()); }

  double now() const override { return seconds_since({}); }

  /// A GPU starts all the teams of one kernel before any of the next, so a small kernel would wait for every large one
  /// ahead of it. Under every policy, the kernels that leave room for others therefore go first.
  void queue(int stream, const Step& step) override {
    const Rival* const instead = rival(step.form.kind);
    const JobKind& kind = instead != nullptr ? instead->kind : of_.kinds_[step.form.kind];
    const Job& job = instead != nullptr ? instead->job : of_.jobs_[step.form.kind][stream];
    const double size = kind.sizes[step.form.launch];
    const bool leaves_room = size < 1 || of_.catalogue_.jobs[step.form.kind].bound() == Bound::latency;
    const auto task = [&kind, &job, size, number = step.number,
                       digest = of_.digests_.at(step.job)](const Instance& on) {
      queue_step(kind, job, {on, size}, number, digest);
    };
    queues_[stream]->push(task, of_.priorities_ && leaves_room);
  }

  bool retire(int stream) override { return queues_[stream]->retire(); }

  /// A CPU needs this thread's core for the jobs.
  void idle() override {
    if (!device::is_gpu()) std::this_thread::sleep_for(std::chrono::microseconds(50));
  }

 private:
  const Workload& of_;
  const Queues& queues_;
};

Workload::Workload(std::vector<JobKind> kinds, int pooled, const Options& options, const Settings& settings)
    : kinds_(std::move(kinds)),
      priorities_(options.priorities),
      in_turn_(why_in_turn(options.streams)),
      catalogue_(measure_ceilings(*options.sizes, settings)),
      digests_(std::max(2, options.pools.back())),
      whole_(make_queues(1)),
      shared_(make_queues(in_turn_.empty() ? options.streams : 1)) {
  for (const JobKind& kind : kinds_) {
    const bool in_pools = static_cast<int>(jobs_.size()) < pooled;
    std::vector<Job>& copies = jobs_.emplace_back(in_pools ? streams() : 1);
    std::generate(copies.begin(), copies.end(), kind.make);
    examined_.push_back(examine(kind, copies[0], catalogue_));
    if (in_pools) catalogue_.jobs.push_back(examined_.back().profile);
    rivals_.push_back(faster_rival(kind, examined_.back()));
  }
  with_rivals_ = catalogue_;
  for (int kind = 0; kind < pooled; ++kind) {
    if (rivals_[kind]) with_rivals_.jobs[kind] = rivals_[kind]->examined.profile;
  }
  if (streams() == 1) return;
  DeviceStreams device(*this, shared_);
  catalogue_.slowdowns = measure_slowdowns(catalogue_, device, options.sizes->pair_seconds);
}

/// One that is wrong is taken too, so that the pool reports it.
std::optional<Workload::Rival> Workload::faster_rival(const JobKind& kind, const Examined& own) const {
  std::optional<Rival> best;
  for (const auto& make : kind.rivals) {
    Rival rival{{kind.name, {1, 1, 1}, 1, kind.flops, kind.bytes, make}, make(), {}};
    rival.examined = examine(rival.kind, rival.job, catalogue_);
    if (!rival.examined.verdict.problem.empty()) return rival;
    if (rival.examined.profile.best().seconds < (best ? best->examined : own).profile.best().seconds) best = rival;
  }
  return best;
}

std::optional<double> Workload::rival_seconds(int kind) const {
  const std::optional<Rival>& rival = rivals_[kind];
  return rival ? std::optional(rival->examined.profile.best().seconds) : std::nullopt;
}

void Workload::queue_alone(int kind) const {
  const auto instance = whole_device();
  const Launch launch{*instance, kinds_[kind].sizes[examined_[kind].profile.best_launch()]};
  for (int step = 0; step < kinds_[kind].steps; ++step)
    queue_step(kinds_[kind], jobs_[kind][0], launch, step, digests_.at(0));
}

Outcome Workload::run(const Pool& pool, Policy& policy, bool one_stream) const {
  digests_.clear();
  DeviceStreams device(*this, one_stream ? whole_ : shared_);
  Outcome outcome{execute(pool, device.count() == 1 ? with_rivals_ : catalogue_, policy, device), ""};
  // A job adds to its digest, so one that ran twice or never is wrong too.
  const HostArray<std::uint64_t> digests = digests_.read();
  for (std::size_t job = 0; job < pool.size() && outcome.problem.empty(); ++job) {
    const Rival* const rival = device.rival(pool[job]);
    const Examined& alone = rival != nullptr ? rival->examined : examined_[pool[job]];
    std::string problem = outcome.timeline[job].failure;
    if (problem.empty() && !alone.verdict.problem.empty()) problem = "is wrong even alone: " + alone.verdict.problem;
    if (problem.empty() && digests[job] != alone.digest) problem = "did not give the answer that it gives alone";
    if (!problem.empty()) outcome.problem = fmt::format("job {}, {}, {}", job + 1, alone.profile.name, problem);
  }
  return outcome;
}

}  // namespace sparsemark::detail::coschedule
