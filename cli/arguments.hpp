#pragma once
// Declares each command's arguments to the parser. What is passed by reference must outlive the parsing.

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

#include "cli/options.hpp"

namespace sparsemark::detail {

void add_run(CLI::App& command, RunOptions& options);
void add_solve(CLI::App& command, SolveOptions& options);
void add_inspect(CLI::App& command, InspectOptions& options);
void add_list(CLI::App& command, ListOptions& options);
void add_convert(CLI::App& command, ConvertOptions& options);

// These set the environment, which is how they reach the workers.
void add_collection_options(CLI::App& command);
void add_device_filter(CLI::App& command);

/// Gives a parsed `run` those options of a study file that its command line has not set.
void apply_study(CLI::App& command, const std::string& path, Settings& settings);

struct StudyOption {
  std::string name;
  std::vector<std::string> values;  ///< as they would be typed on the command line
  int line;
};

/// Reads a study: a TOML file whose keys are the options of `run`. Throws InputError.
/// CLI11's own reader takes only part of TOML; version 2.1 has no arrays over several lines.
std::vector<StudyOption> read_study(const std::string& path);

}  // namespace sparsemark::detail
