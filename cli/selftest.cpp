#include <fmt/format.h>

#include <cstdlib>

#include "cli/options.hpp"
#include "harness/device/device.hpp"
#include "harness/ranks/job.hpp"
#include "harness/results/text.hpp"
#include "harness/run/threads.hpp"
#include "matrices/errors.hpp"
#include "suites/suite.hpp"

namespace sparsemark::detail {
namespace {

Settings small_run(const Suite& suite) {
  Settings settings;
  settings.suites = {suite.name};
  settings.matrices = suite.selftest.matrices;
  settings.suite_options = suite.selftest.options;
  settings.threads = {default_threads()};
  settings.repetitions = settings.processes = 1;
  settings.ceilings = false;
  settings.energy = "none";
  return settings;
}

/// Prints a line for the run and one for each case that went wrong. True if some were verified and none went wrong.
bool passes(const Settings& settings, const std::string& label, const std::vector<std::string>& arguments) {
  Output output;
  output.quiet = true;
  int verified = 0;
  int skipped = 0;
  std::string faults;
  for (const Row& row : supervise(settings, plan_of_suites(), output, arguments).rows) {
    if (row.ok() || row.status == Status::skipped) {
      ++(row.ok() ? verified : skipped);
    } else {
      faults += "  " + printable(row.name() + ": " + row.message) + "\n";
    }
  }
  const bool right = faults.empty() && verified > 0;
  fmt::print("{:<24} {:<6} {:>4} verified, {} skipped\n{}", label, right ? "ok" : "FAILED", verified, skipped, faults);
  std::fflush(stdout);
  return right;
}

}  // namespace

int selftest_command(const std::vector<std::string>& arguments) {
  if (ranks::launch().ranks > 1) throw InputError("selftest runs on one rank; start it without a launcher");
  unbind_self();
  bool right = true;
  for (const Suite& suite : suites()) {
    if (!suite.on_gpu && device::is_gpu()) {
      fmt::print("{:<24} unused on a GPU\n", suite.name);
      continue;
    }
    Settings settings = small_run(suite);
    right = passes(settings, suite.name, arguments) && right;
    if (suite.selftest.wide_offsets) {
      setenv("SPARSEMARK_WIDE_OFFSETS", "1", 1);
      right = passes(settings, suite.name + ", 64-bit offsets", arguments) && right;
      unsetenv("SPARSEMARK_WIDE_OFFSETS");
    }
    for (const std::string& flag : suite.selftest.flags) {
      Settings flagged = settings;
      flagged.suite_options[flag] = "true";
      right = passes(flagged, suite.name + " --" + flag, arguments) && right;
    }
    settings.precision = "float";
    if (suite.precision == Response::follows) right = passes(settings, suite.name + ", float", arguments) && right;
  }
  return right ? 0 : 1;
}

}  // namespace sparsemark::detail
