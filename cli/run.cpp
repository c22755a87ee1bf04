#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "cli/options.hpp"
#include "harness/ranks.hpp"
#include "harness/ranks/job.hpp"
#include "harness/ranks/placement.hpp"
#include "harness/results/result_file.hpp"
#include "harness/results/table.hpp"
#include "harness/results/text.hpp"
#include "harness/run/on_ranks.hpp"
#include "harness/run/threads.hpp"
#include "harness/run/worker.hpp"
#include "matrices/errors.hpp"
#include "peers/peers.hpp"
#include "peers/petsc/peer.hpp"
#include "suites/suites.hpp"

namespace sparsemark::detail {
namespace {

void fill_in_defaults(Settings& settings) {
  if (settings.suites.empty()) {
    for (const Suite& suite : suites()) {
      if (suite.by_default) settings.suites.push_back(suite.name);
    }
  }
  if (settings.threads.empty()) {
    for (const Suite& suite : suites()) {
      if (!settings.runs(suite.name)) continue;
      const std::vector<int> counts =
          suite.threads != nullptr ? suite.threads(default_threads()) : std::vector{default_threads()};
      settings.threads.insert(settings.threads.end(), counts.begin(), counts.end());
    }
  }
  std::sort(settings.threads.begin(), settings.threads.end());
  settings.threads.erase(std::unique(settings.threads.begin(), settings.threads.end()), settings.threads.end());
  if (settings.repetitions == 0) settings.repetitions = settings.full() ? 7 : 5;
  if (settings.processes == 0) settings.processes = settings.full() ? 3 : 1;
}

/// Whether the launcher's ranks are the workers. A single task that runs the other suites keeps its supervisor.
bool runs_on_ranks(const Settings& settings) {
  const auto needs_one_rank = [&](const Suite& suite) { return settings.runs(suite.name) && !suite.on_ranks; };
  const auto lone = std::find_if(suites().begin(), suites().end(), needs_one_rank);
  if (ranks::count() > 1 && (settings.suites.empty() || lone != suites().end())) {
    std::vector<std::string> names;
    for (const Suite& suite : suites()) {
      if (suite.on_ranks) names.push_back(suite.name);
    }
    const std::string cause = lone != suites().end() ? "the " + lone->name + " suite runs" : "the default suites run";
    throw InputError(fmt::format("{} on one rank; on several, name any of {}", cause, fmt::join(names, ", ")));
  }
  const bool one_worker = settings.threads.size() <= 1 && settings.processes <= 1;
  if (ranks::count() > 1 && !one_worker) {
    throw InputError(
        "on several ranks, --threads takes one count and --processes only 1; launch the job once for each");
  }
  if (ranks::launch().ranks == 0 || !one_worker || settings.suites.empty() || lone != suites().end()) return false;
  ranks::start();
  return ranks::started();
}

Json peer_versions() {
  Json versions = Json::object();
  if (ranks::started() && !petsc_version().empty()) versions["petsc"] = petsc_version();
  for (const Peer& peer : peers()) versions[peer.name] = peer.version();
  return versions;
}

}  // namespace

int run_command(RunOptions options, const std::vector<std::string>& arguments) {
  Settings& settings = options.settings;
  const bool on_ranks = runs_on_ranks(settings);
  if (on_ranks) {
    settings.threads = {ranks::take_threads(settings.threads.empty() ? 0 : settings.threads[0], settings.bind)};
    settings.processes = 1;
  } else {
    unbind_self();
  }
  fill_in_defaults(settings);
  if (device::backend() == "serial" && settings.threads.back() > 1) {
    throw InputError("--threads: the serial backend has one thread; build the openmp preset for more");
  }
  const Plan plan{plan_run, conclude_run};
  const Json result = on_ranks ? supervise_ranks(settings, plan, options.output, arguments, peer_versions)
                               : supervise(settings, plan, options.output, arguments);
  if (ranks::rank() != 0) return 0;
  fmt::print("{}", result_table(result));
  std::fflush(stdout);

  std::string last;
  std::set<std::string> said;  // A bad input has a row in each suite and at each thread count.
  for (const Json& row : result["benchmarks"]) {
    if (!row.contains("error_message") || row["error_message"] == last) continue;
    last = row["error_message"];
    const std::string where = row["status"] == "bad-input" ? "" : row["name"].get<std::string>() + ": ";
    if (said.insert(where + last).second) fmt::print(stderr, "sparsemark: {}\n", printable(where + last));
  }
  if (all_skipped(result)) fmt::print(stderr, "sparsemark: every case was skipped, so nothing was measured\n");
  return exit_status(result);
}

int worker_command_main() {
  serve(plan_run, peer_versions);
  return 0;
}

}  // namespace sparsemark::detail
