#include "cli/commands.hpp"

#include <fmt/ranges.h>

#include "cli/arguments.hpp"
#include "harness/ranks.hpp"
#include "harness/ranks/job.hpp"
#include "harness/results/build_info.hpp"
#include "harness/results/text.hpp"
#include "harness/run/supervisor.hpp"
#include "matrices/errors.hpp"

namespace sparsemark::detail {
namespace {

int parse_and_run(const std::vector<std::string>& arguments) {
  CLI::App app("Measures SpMV, dot, axpy and CG beside the vendors' libraries.", "sparsemark");
  app.set_version_flag("--version", fmt::format("sparsemark {} ({})", build_info.version, build_info.commit));
  app.require_subcommand(0, 1);
  app.footer("Example: sparsemark run --out result.json");

  RunOptions run;
  SolveOptions solve;
  InspectOptions inspect;
  ListOptions list;
  ConvertOptions convert;
  std::vector<std::string> to_fetch;
  add_run(*app.add_subcommand("run", "Run benchmark suites"), run);
  add_solve(*app.add_subcommand("solve", "Solve Ax = b, by a method chosen for the matrix"), solve);
  add_inspect(*app.add_subcommand("inspect", "Describe a matrix"), inspect);
  add_list(*app.add_subcommand("list", "List what this build offers, or search the collection"), list);
  add_convert(*app.add_subcommand("convert", "Write a matrix as Matrix Market"), convert);
  app.add_subcommand("fetch", "Download matrices of the SuiteSparse collection")
      ->footer("Example: sparsemark fetch set:reference")
      ->add_option("spec", to_fetch, "Names, sets or filters")
      ->required();
  for (CLI::App* command : app.get_subcommands(nullptr)) add_collection_options(*command);
  app.add_subcommand("selftest", "Verify every kernel on this hardware, in about a minute")
      ->footer("Example: sparsemark selftest");
  for (const char* name : {"run", "solve", "list", "selftest"}) add_device_filter(*app.get_subcommand(name));
  app.add_subcommand(worker_command)->group("");

  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend() - 1));
  } catch (const CLI::Success& request) {
    return ranks::rank() == 0 ? app.exit(request) : 0;
  } catch (const CLI::ParseError&) {
    // The value of a mistyped option is taken for a positional argument, and would get the blame.
    for (const std::string& word : app.remaining(true)) {
      if (word.size() > 1 && word[0] == '-' && word != "--") throw InputError(word + ": no such option; see --help");
    }
    if (app.get_subcommands().empty() && !app.remaining().empty()) {
      std::vector<std::string> names;
      for (const CLI::App* command :
           app.get_subcommands([](CLI::App* one) { return one->get_name() != worker_command; })) {
        names.push_back(command->get_name());
      }
      throw InputError(
          fmt::format("{}: no such command; the commands are {}", app.remaining()[0], fmt::join(names, ", ")));
    }
    throw;
  }
  if (!run.output.study.empty()) apply_study(*app.get_subcommand("run"), run.output.study, run.settings);
  if (app.got_subcommand("run")) return run_command(run, arguments);
  if (app.got_subcommand("solve")) return solve_command(solve, arguments);
  if (app.got_subcommand("selftest")) return selftest_command(arguments);
  if (app.got_subcommand("inspect")) return inspect_command(inspect);
  if (app.got_subcommand("list")) return list_command(list);
  if (app.got_subcommand("fetch")) return fetch_command(to_fetch);
  if (app.got_subcommand("convert")) return convert_command(convert);
  if (app.got_subcommand(worker_command)) {
    serve(plan_of_suites());
    return 0;
  }
  std::fputs(app.help().c_str(), stderr);
  return 2;
}

int complain(const std::string& message) {
  if (ranks::rank() == 0) fmt::print(stderr, "sparsemark: {}\n", printable(message));
  return 2;
}

int status_of(const std::vector<std::string>& arguments) {
  try {
    int status = 0;
    ranks::together([&] { status = parse_and_run(arguments); });
    return status;
  } catch (const std::bad_alloc&) {
    return complain("the input does not fit in memory");
  } catch (const std::exception& error) {
    return complain(error.what());
  }
}

/// For one of several processes that MPI has not joined, each of which would write the same result.
int refuse_to_run_apart() {
  const std::string cause = ranks::started() ? "the launcher is not that of this build's " + ranks::mpi_version()
                                             : "this build has no MPI, so it runs on one rank only";
  // A launcher ends the job when any process fails, which could cut the speaker's message short. Where the launcher
  // does not state the count, the first process may not know of the others.
  return ranks::launch().rank == (ranks::launch().at_least ? 1 : 0) ? complain(cause) : 0;
}

}  // namespace

int run_command_line(const std::vector<std::string>& arguments) {
  // MPI starts before the options are read, so that a mistake in them too gets one message.
  const bool runs_kernels = arguments.size() > 1 && (arguments[1] == "run" || arguments[1] == "solve");
  if (runs_kernels && ranks::launch().may_be_several()) ranks::start();
  const bool one_of_several = runs_kernels && ranks::launch().ranks > 1;
  int status = one_of_several && ranks::count() == 1 ? refuse_to_run_apart() : status_of(arguments);
  if ((std::fflush(stdout) != 0 || std::ferror(stdout) != 0) && status != 2) {
    status = complain("standard output cannot be written");
  }
  ranks::broadcast(&status, sizeof status);
  ranks::finish();
  return status;
}

}  // namespace sparsemark::detail
