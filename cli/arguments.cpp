#include "cli/arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "harness/device/selection.hpp"
#include "matrices/errors.hpp"
#include "matrices/support/text.hpp"
#include "operations/solve/operation.hpp"
#include "suites/suite.hpp"

namespace sparsemark::detail {
namespace {

constexpr const char* spec_help = "A matrix file, a collection name such as HB/bcsstk14, or a generator";

CLI::Validator one_of(const std::vector<std::string>& names) { return CLI::IsMember(names, CLI::ignore_case); }

/// A count in any spelling that a generator takes, such as 1e6.
CLI::Validator whole_number(std::int64_t least, std::int64_t most) {
  const auto in_digits = [=](std::string& text) {
    const auto number = parse_whole(trimmed(text));
    if (!number || *number < least || *number > most) return why_not_whole("the value", text, least, most);
    text = std::to_string(*number);
    return std::string();
  };
  return {in_digits, fmt::format("{} to {}", least, most)};
}

void add_reorder(CLI::App& command, std::string& reorder) {
  command.add_option("--reorder", reorder, "rcm: renumber rows and columns by reverse Cuthill-McKee")
      ->transform(one_of({"none", "rcm"}))
      ->capture_default_str();
}

bool is_of_a_suite(const std::string& name) {
  for (const Suite& suite : suites()) {
    for (const SuiteOption& option : suite.options) {
      if (option.name == name) return true;
    }
  }
  return false;
}

}  // namespace

void add_run(CLI::App& command, RunOptions& options) {
  std::vector<std::string> names;
  std::vector<std::string> defaults;
  for (const Suite& suite : suites()) {
    names.push_back(suite.name);
    if (suite.by_default) defaults.push_back(suite.name);
    if (suite.core_by_default) defaults.push_back("and without --matrix the core of " + suite.name);
  }
  Settings& settings = options.settings;
  command.add_option("--config", options.output.study, "A TOML file of these options; the command line overrides it")
      ->type_name("STUDY");
  command.add_option("suites", settings.suites, fmt::format("By default {}", fmt::join(defaults, ", ")))
      ->transform(one_of(names));
  command
      .add_option("--matrix", settings.matrices,
                  "A file, a folder, a collection name or filter, a generator or a set; may be repeated")
      ->allow_extra_args(false)
      ->type_name("SPEC");
  command.add_option("--variant", settings.variant, "Only the variants whose names match")->type_name("REGEX");
  command.add_option("--kernel", settings.kernel, "Only the kernels whose names match")->type_name("REGEX");
  command
      .add_option("--threads", settings.threads,
                  "Host thread counts, such as 1,2,4; by default one a core, or the suite's sweep")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform(whole_number(1, 4096));
  command
      .add_option("--bind", settings.bind, "How to place threads on cores; by default OMP_PROC_BIND, or else spread")
      ->transform(one_of({"close", "spread"}));
  command.add_option("--profile", settings.profile, "full: larger inputs, more repetitions, three processes")
      ->transform(one_of({"quick", "full"}))
      ->capture_default_str();
  command.add_option("--cache", settings.cache, "cold: flush the caches before each call")
      ->transform(one_of({"warm", "cold"}))
      ->capture_default_str();
  command
      .add_option("--precision", settings.precision, "Of the values and the arithmetic, for ours and the peers alike")
      ->transform(one_of({"double", "float"}))
      ->capture_default_str();
  add_reorder(command, settings.reorder);
  command
      .add_option("--energy", settings.energy,
                  "Where there are counters; best: tuned, our fastest and the fastest peer")
      ->transform(one_of({"best", "all", "none"}))
      ->envname("SPARSEMARK_ENERGY")
      ->capture_default_str();
  command.add_option("--repetitions", settings.repetitions, "Samples of each case in each process")
      ->transform(whole_number(1, 10000));
  command.add_option("--processes", settings.processes, "Fresh processes in which to repeat the run")
      ->transform(whole_number(1, 1000));
  command.add_option("--shard", settings.shard, "Only part K of N of the inputs, for a job array")->type_name("K/N");
  command.add_flag("!--no-ceilings", settings.ceilings, "Measure no roofs unless the ceilings suite is run");
  command
      .add_option("--commit", options.output.commit, "Your own program's commit, to record in place of sparsemark's")
      ->type_name("ID");
  command.add_option("--label", options.output.label, "A name for this run or machine, for reports")->type_name("TEXT");
  auto* out = command.add_option("--out", options.output.path, "The result file to write")->type_name("FILE");
  auto* resume = command.add_flag("--resume", options.output.resume, "Finish an interrupted run")->needs(out);
  command.add_flag("--overwrite", options.output.overwrite, "Replace an existing result")->needs(out)->excludes(resume);
  for (const Suite& suite : suites()) {
    for (const SuiteOption& option : suite.options) {
      const auto keep = [&settings, name = option.name](const std::string& text) {
        settings.suite_options[name] = text;
      };
      auto* const added = option.value_name.empty()
                              ? command.add_flag_callback(
                                    "--" + option.name, [keep] { keep("true"); }, option.help)
                              : command.add_option_function<std::string>("--" + option.name, keep, option.help)
                                    ->type_name(option.value_name);
      added->group("Options of the " + suite.name + " suite");
    }
  }
  command.footer("Example: sparsemark run spmv --matrix set:regular --variant 'tuned|mkl' --out result.json");
}

void add_solve(CLI::App& command, SolveOptions& options) {
  const auto positive = [](const std::string& text) {
    const double value = std::strtod(text.c_str(), nullptr);
    return value > 0 && std::isfinite(value) ? std::string() : text + " is not a positive number";
  };
  command.add_option("spec", options.spec, spec_help)->required();
  command
      .add_option("--rhs", options.rhs,
                  "b, or `archive` for NAME_b.mtx; by default the b in the matrix's file, or else A times ones")
      ->type_name("FILE");
  command.add_option("--tol", options.cg.tolerance, "On |b - Ax| / |b|, and see --criterion")
      ->check(positive)
      ->capture_default_str();
  command.add_option("--max-iterations", options.cg.max_iterations)
      ->transform(whole_number(0, 2000000000))
      ->capture_default_str();
  std::map<std::string, Krylov> methods;
  std::vector<std::string> names;
  for (const Krylov method : {Krylov::automatic, Krylov::cg, Krylov::bicgstab, Krylov::gmres})
    methods[names.emplace_back(to_string(method))] = method;
  const auto set_method = [&options, methods](const std::string& name) { options.method = methods.at(name); };
  command
      .add_option_function<std::string>("--method", set_method,
                                        "auto looks at the matrix, and falls back if a method fails")
      ->transform(one_of(names))
      ->default_str("auto");
  names = preconditioner_names();
  names.insert(names.begin(), "auto");
  command.add_option("--preconditioner", options.preconditioner)->transform(one_of(names))->capture_default_str();
  const auto set_criterion = [&options](const std::string& name) {
    options.cg.criterion = name == "safe" ? Criterion::safe : Criterion::textbook;
  };
  command
      .add_option_function<std::string>(
          "--criterion", set_criterion,
          "safe also needs a small residual with the rows equilibrated; textbook does not")
      ->transform(one_of({"safe", "textbook"}))
      ->default_str("safe");
  add_reorder(command, options.reorder);
  auto* solution =
      command.add_option("--solution", options.solution, "Write x there if it converges, as Matrix Market")
          ->type_name("FILE");
  command.add_flag("--overwrite", options.overwrite, "Replace an existing solution")->needs(solution);
  command.add_flag("--json", options.json, "Print the outcome as JSON");
  command.footer("Example: sparsemark solve poisson:dim=2,n=1000 --method cg --preconditioner amg");
}

void add_inspect(CLI::App& command, InspectOptions& options) {
  command.add_option("spec", options.spec, spec_help)->required();
  add_reorder(command, options.reorder);
  command.add_flag("--json", options.json, "Print the description as JSON");
  command.footer("Example: sparsemark inspect banded:n=1000000,width=3");
}

void add_list(CLI::App& command, ListOptions& options) {
  command.add_option("topic", options.topic)->required()->transform(one_of(list_topics()));
  command.add_option("filter", options.filter,
                     "For matrices: group=, name=, kind=, spd=yes|no, and min- or max-rows=, -cols=, -entries=");
  command.footer("Example: sparsemark list matrices spd=yes min-entries=1e6");
}

void add_convert(CLI::App& command, ConvertOptions& options) {
  command.add_option("spec", options.spec, spec_help)->required();
  command.add_option("file", options.path, "The Matrix Market file to write")->required();
  command.add_flag("--overwrite", options.overwrite, "Replace an existing file");
  command.footer("Example: sparsemark convert west0479.rua west0479.mtx");
}

void add_collection_options(CLI::App& command) {
  const auto setter = [](const char* name) {
    return [=](const std::string& value) { setenv(name, value.c_str(), 1); };
  };
  command.add_flag_callback(
      "--offline", [] { setenv("SPARSEMARK_OFFLINE", "1", 1); }, "Download nothing");
  command
      .add_option_function<std::string>("--matrix-cache", setter("SPARSEMARK_MATRIX_CACHE"), "Where downloads are kept")
      ->type_name("DIR");
  command
      .add_option_function<std::string>("--collection-url", setter("SPARSEMARK_COLLECTION_URL"),
                                        "A mirror of the collection")
      ->type_name("URL");
}

void add_device_filter(CLI::App& command) {
  const auto set = [](const std::string& value) { setenv(device::filter_variable, value.c_str(), 1); };
  command
      .add_option_function<std::string>("--devices", set,
                                        "Indices or parts of names, such as 0,2 or H200; ^ leaves out")
      ->type_name("FILTER");
}

void apply_study(CLI::App& command, const std::string& path, Settings& settings) {
  for (const StudyOption& entry : read_study(path)) {
    const std::string where = fmt::format("{}:{}: ", path, entry.line);
    CLI::Option* option = command.get_option_no_throw(entry.name == "suites" ? entry.name : "--" + entry.name);
    if (option == nullptr || entry.name == "config" || entry.name == "help") {
      throw InputError(fmt::format("{}`{}` is not an option of `sparsemark run`", where, entry.name));
    }
    if (option->count() > 0) continue;
    std::vector<std::string> values = entry.values;
    if (is_of_a_suite(entry.name)) {  // The suite reads it later, and takes a list as one text.
      settings.study_places[entry.name] = where;
      values = {fmt::format("{}", fmt::join(entry.values, ","))};
    }
    try {
      for (const std::string& value : values)
        option->add_result(option->get_expected_min() == 0 ? option->get_flag_value(entry.name, value) : value);
      option->run_callback();
    } catch (const CLI::Error& error) {
      throw InputError(where + error.what());
    }
  }
}

}  // namespace sparsemark::detail
