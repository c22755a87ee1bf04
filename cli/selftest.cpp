#include <fmt/format.h>

#include <cstdlib>

#include "cli/options.hpp"
#include "harness/device/device.hpp"
#include "harness/measure.hpp"
#include "harness/ranks/job.hpp"
#include "harness/results/text.hpp"
#include "harness/run/threads.hpp"
#include "matrices/errors.hpp"
#include "suites/suites.hpp"

namespace sparsemark::detail {
namespace {

/// Small inputs that between them reach each layout and path.
Settings small_run(const std::string& suite) {
  Settings settings;
  settings.suites = {suite};
  settings.matrices = {"stencil:points=7,n=21,shift=0.01", "fem:nodes=1500,shift=0.01"};
  if (suite == "spmv") {
    settings.matrices = {"stencil:points=5,n=1101", "fem:nodes=3000",          "fem:nodes=30000,numbering=scattered",
                         "circuit:n=100000",        "rmat:scale=14,degree=20", "random:n=3000000,degree=1"};
  }
  if (suite == "cg") settings.matrices.emplace_back("banded:n=400000,width=3,shift=0.01");
  if (suite == "solve") settings.matrices.clear();  // Its own are small, and in float still converge.
  if (suite == "mesh") settings.matrices = {"mesh:cells=30000"};
  if (suite == "residency") settings.matrices.pop_back();
  if (suite == "dense") settings.suite_options = {{"gemm", "256,131x67x203"}, {"batch", "5x33x70"}};
  if (suite == "coschedule") settings.suite_options = {{"job-sizes", "tiny"}, {"pools", "16"}, {"shuffles", "1"}};
  settings.threads = {default_threads()};
  settings.repetitions = settings.processes = 1;
  settings.ceilings = false;
  return settings;
}

/// Prints a line for the run and one for each case that went wrong. True if some were verified and none went wrong.
bool passes(const Settings& settings, const std::string& label, const std::vector<std::string>& arguments) {
  Output output;
  output.quiet = true;
  const Json result = supervise(settings, {plan_run, [](Json& /*result*/) {}}, output, arguments);
  int verified = 0;
  int skipped = 0;
  std::string faults;
  for (const Json& row : result["benchmarks"]) {
    if (row.at("verified")) {
      verified += row.at("run_type") == "aggregate" ? 1 : 0;
    } else if (row.at("status") == status::skipped) {
      ++skipped;
    } else {
      faults += "  " + printable(row.at("name").get<std::string>() + ": " + row.value("error_message", "")) + "\n";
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
    Settings settings = small_run(suite.name);
    right = passes(settings, suite.name, arguments) && right;
    if (suite.name == "spmv" || suite.name == "cg") {
      setenv("SPARSEMARK_WIDE_OFFSETS", "1", 1);
      right = passes(settings, suite.name + ", 64-bit offsets", arguments) && right;
      unsetenv("SPARSEMARK_WIDE_OFFSETS");
    }
    settings.precision = "float";
    if (suite.precision == Response::follows) right = passes(settings, suite.name + ", float", arguments) && right;
  }
  return right ? 0 : 1;
}

}  // namespace sparsemark::detail
