#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "cli/options.hpp"
#include "harness/device/device.hpp"
#include "harness/ranks.hpp"
#include "harness/ranks/job.hpp"
#include "harness/results/table.hpp"
#include "harness/results/text.hpp"
#include "harness/run/supervisor.hpp"
#include "harness/run/threads.hpp"
#include "matrices/errors.hpp"
#include "suites/suite.hpp"

namespace sparsemark::detail {
namespace {

void fill_in_defaults(Settings& settings) {
  if (settings.suites.empty()) {
    settings.defaults = settings.matrices.empty();
    for (const Suite& suite : suites()) {
      if (suite.by_default || (suite.core_by_default && settings.defaults)) settings.suites.push_back(suite.name);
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
  const std::vector<Suite> all = suites();
  const auto lone = std::find_if(all.begin(), all.end(), needs_one_rank);
  if (ranks::count() > 1 && (settings.suites.empty() || lone != all.end())) {
    std::vector<std::string> names;
    for (const Suite& suite : suites()) {
      if (suite.on_ranks) names.push_back(suite.name);
    }
    const std::string cause = lone != all.end() ? "the " + lone->name + " suite runs" : "the default suites run";
    throw InputError(fmt::format("{} on one rank; on several, name any of {}", cause, fmt::join(names, ", ")));
  }
  const bool one_worker = settings.threads.size() <= 1 && settings.processes <= 1;
  if (ranks::count() > 1 && !one_worker) {
    throw InputError(
        "on several ranks, --threads takes one count and --processes only 1; launch the job once for each");
  }
  if (ranks::launch().ranks == 0 || !one_worker || settings.suites.empty() || lone != all.end()) return false;
  ranks::start();
  return ranks::started();
}

std::map<std::string, std::string> peer_versions() {
  std::map<std::string, std::string> versions;
  for (const Provider& peer : peers()) {
    if (const std::string version = peer.version(); !version.empty()) versions[peer.library] = version;
  }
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
  const Result result = on_ranks ? supervise_ranks(settings, plan_of_suites(), options.output, arguments)
                                 : supervise(settings, plan_of_suites(), options.output, arguments);
  if (ranks::rank() != 0) return 0;

  Named<TableStyle> styles;
  for (const Suite& suite : suites()) styles[suite.name] = suite.table;
  fmt::print("{}", result_table(result, styles));
  std::fflush(stdout);
  std::string last;
  std::set<std::string> said;  // A bad input has a row in each suite and at each thread count.
  for (const Row& row : result.rows) {
    if (row.ok() || row.status == Status::skipped || row.message == last) continue;
    last = row.message;
    const std::string where = row.status == Status::bad_input ? "" : row.name() + ": ";
    if (said.insert(where + last).second) fmt::print(stderr, "sparsemark: {}\n", printable(where + last));
  }
  if (result.all_skipped()) fmt::print(stderr, "sparsemark: every case was skipped, so nothing was measured\n");
  return result.exit_status();
}

Plan plan_of_suites() { return {plan_run, conclude_run, peer_versions}; }

}  // namespace sparsemark::detail
