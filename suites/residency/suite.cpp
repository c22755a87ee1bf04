#include <cmath>

#include "harness/timing.hpp"
#include "operations/cg/problem.hpp"
#include "operations/cg/verify.hpp"
#include "suites/inputs.hpp"
#include "suites/residency/job.hpp"

namespace sparsemark::detail {
namespace {

/// A CG job runs to this residual, or for so many iterations if that comes first.
constexpr double job_tolerance = 1e-6;
constexpr std::int64_t most_job_iterations = 50;

struct Input {
  explicit Input(const std::string& spec) : host(load_matrix(spec)) {}

  Clock::time_point start = Clock::now();
  HostMatrix host;
  double read_seconds = seconds_since(start);
  HostArray<double> x = random_vector(host.cols, 1);
  Expected product = expected_product(host, 1, x, 0, {});
  std::optional<KnownSystem> system;
  std::optional<CgReference> reference;

  /// On first use, since a matrix that CG cannot take still has its products measured.
  const CgReference& cg() {
    if (reference) return *reference;
    require_fit_for_cg(host);
    return reference.emplace(system.emplace(host), Preconditioner::none, most_job_iterations, job_tolerance);
  }
};

/// The whole job, from the matrix in the host's memory to the answer there: the run with the median time of three.
Counters breakdown(const Placement& placement, Input& in, bool cg) {
  std::vector<LapTimer> runs;
  double link_bytes = 0;
  for (int run = 0; run < 3; ++run) {
    Job job(placement, in.host, cg ? in.system->b : in.x, cg, true);
    if (cg) job.start();
    cg ? void(job.iterate(in.cg().iterations())) : job.product();
    job.answer();
    runs.push_back(job.timer());
    link_bytes = job.link_bytes();
  }
  std::sort(runs.begin(), runs.end(), [](auto& a, auto& b) { return a.total_seconds() < b.total_seconds(); });
  const LapTimer& timer = runs[1];

  Counters counters{{"iterations", cg ? in.cg().iterations() : 1},
                    {"link_bytes", link_bytes},
                    {"total_seconds", in.read_seconds + timer.total_seconds()},
                    {"read_seconds", in.read_seconds}};
  for (std::size_t i = 0; i < part_names.size(); ++i) {
    const auto part = static_cast<Part>(i);
    const std::string name = part_names[i];
    counters.emplace_back(name + "_seconds", timer.seconds(part));
    if (placement.offloads() && (part == Part::to_device || part == Part::to_host)) {
      counters.emplace_back(name + "_bytes_per_second", timer.bytes(part) / timer.seconds(part));
    }
  }
  return counters;
}

Prepared prepare_product(const Placement& placement, Input& in) {
  const auto job = std::make_shared<Job>(placement, in.host, in.x, false, false);
  const auto run = [job] { job->product(); };
  const auto verify = [job, &in] {
    job->fill_answer(NAN);
    job->product();
    return compare(job->answer(), in.product);
  };
  const double working_set = placement.mode == Mode::resident ? job->moved_bytes() : 0;
  const Work work{2.0 * in.host.entries(), device::product_bytes(in.host), job->moved_bytes(), working_set};
  Prepared prepared{work, run, verify};
  prepared.gains_from = job->gains_from();
  return prepared;
}

Prepared prepare_cg(const Placement& placement, Input& in) {
  const CgReference& reference = in.cg();
  const auto job = std::make_shared<Job>(placement, in.host, in.system->b, true, false);
  const auto reset = [job] {
    job->fill_answer(0);
    job->start();
  };
  const auto run = [job, &reference] { return job->iterate(reference.iterations()); };
  const auto verify = [job, reset, run, &reference] {
    reset();
    const CgResult reported = run();
    return reference.check(reported, job->answer());
  };
  Work work = cg_work(in.host, Preconditioner::none, job->moved_bytes(), job->product_bytes());
  if (placement.mode != Mode::resident) work.working_set_bytes = 0;
  Prepared prepared{work, run, verify, "", reset, reference.iterations()};
  prepared.gains_from = job->gains_from();
  return prepared;
}

struct Choice {
  const char* variant;
  Placement placement;
  Parameters parameters;
};

/// A resident job copies once, which does not repay pinning. Where the matrix crosses too, the vectors hardly count.
std::vector<Buffers> buffers_of(Mode mode) {
  if (mode == Mode::resident) return {Buffers::pageable};
  if (mode == Mode::offload_all) return {Buffers::pageable, Buffers::pinned};
  return {Buffers::pageable, Buffers::pinned, Buffers::demoted};
}

std::vector<Choice> choices() {
  // On a CPU a team is only a run of rows, and one size shows that the code works.
  const std::vector<int> team_sizes =
      device::is_gpu() ? std::vector{128, 256, 512, Placement::tuned} : std::vector{256, Placement::tuned};
  std::vector<Choice> all{{"host", {Mode::host}, {}}};
  for (const auto& [variant, mode] :
       {std::pair{"offload-all", Mode::offload_all}, std::pair{"offload-spmv", Mode::offload_spmv},
        std::pair{"resident", Mode::resident}}) {
    for (const Buffers buffers : buffers_of(mode)) {
      for (const int team_size : team_sizes) {
        // A matrix that is sent each time has no plan.
        if (team_size == Placement::tuned && mode == Mode::offload_all) continue;
        Parameters parameters;
        if (mode != Mode::resident) parameters.emplace_back("buffers", buffer_names[static_cast<int>(buffers)]);
        parameters.emplace_back("team_size", team_size == Placement::tuned ? "tuned" : std::to_string(team_size));
        if (!device::is_gpu()) parameters.emplace_back("link", "host-copy");
        all.push_back({variant, {mode, buffers, team_size}, parameters});
      }
    }
  }
  return all;
}

}  // namespace

std::vector<Group> residency_groups(const Settings& settings) {
  std::vector<Group> groups;
  for (const auto& spec : matrices_of(settings, {"banded:n=1000000,width=3"}, SetValues::positive_definite)) {
    const auto input = std::make_shared<std::optional<Input>>();
    Group group{spec, 0, [=] { return facts_of(spec, input->emplace(spec).host); }};
    for (const bool cg : {false, true}) {
      for (const Choice& choice : choices()) {
        const auto prepare = [cg, input, placement = choice.placement] {
          Prepared prepared = cg ? prepare_cg(placement, **input) : prepare_product(placement, **input);
          prepared.counters = [=] { return breakdown(placement, **input, cg); };
          return prepared;
        };
        group.cases.push_back({cg ? "cg" : "spmv", choice.variant, false, prepare, choice.parameters,
                               cg ? Meaning{Operation::iteration, "none"} : Meaning{Operation::product}});
      }
    }
    groups.push_back(std::move(group));
  }
  return groups;
}

std::vector<int> residency_threads(int cores) {
  std::vector<int> counts;
  for (int count = 1; count <= std::min(cores, 16); count *= 2) counts.push_back(count);
  return counts;
}

Suite residency_suite() {
  Suite suite("residency", "what it costs to move data between the host and the device", residency_groups);
  suite.threads = residency_threads;
  suite.needs_link_roofs = true;
  suite.conclude = conclude_residency;
  suite.selftest.matrices.pop_back();
  return suite;
}

}  // namespace sparsemark::detail
