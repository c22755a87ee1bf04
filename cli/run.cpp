#include <fmt/core.h>

#include <algorithm>

#include "cli/options.hpp"
#include "harness/results/result_file.hpp"
#include "harness/results/table.hpp"
#include "harness/results/text.hpp"
#include "harness/run/threads.hpp"
#include "harness/run/worker.hpp"
#include "matrices/errors.hpp"
#include "peers/peers.hpp"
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

}  // namespace

int run_command(RunOptions options, const std::vector<std::string>& arguments) {
  unbind_self();
  Settings& settings = options.settings;
  fill_in_defaults(settings);
  if (device::backend() == "serial" && settings.threads.back() > 1) {
    throw InputError("--threads: the serial backend has one thread; build the openmp preset for more");
  }
  const Json result = supervise(settings, {plan_run, conclude_run}, options.output, arguments);
  fmt::print("{}", result_table(result));
  std::fflush(stdout);

  std::string last;
  for (const Json& row : result["benchmarks"]) {
    if (!row.contains("error_message") || row["error_message"] == last) continue;
    last = row["error_message"];
    const std::string where = row["status"] == "bad-input" ? "" : row["name"].get<std::string>() + ": ";
    fmt::print(stderr, "sparsemark: {}\n", printable(where + last));
  }
  return exit_status(result);
}

int worker_command_main() {
  serve(plan_run, [] {
    Json versions = Json::object();
    for (const Peer& peer : peers()) versions[peer.name] = peer.version();
    return versions;
  });
  return 0;
}

}  // namespace sparsemark::detail
