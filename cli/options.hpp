#pragma once
// Each command's options, and the function that carries it out and returns the exit status.

#include <string>
#include <vector>

#include "harness/run/supervisor.hpp"
#include "operations/solve/system.hpp"

namespace sparsemark::detail {

struct RunOptions {
  Settings settings;
  Output output;
};

int run_command(RunOptions options, const std::vector<std::string>& arguments);
Plan plan_of_suites();
int selftest_command(const std::vector<std::string>& arguments);

struct SolveOptions : SolveRequest {
  std::string solution;
  bool overwrite = false;
  bool json = false;
};

int solve_command(const SolveOptions& options, const std::vector<std::string>& arguments);

struct InspectOptions {
  std::string spec;
  std::string reorder = "none";
  bool json = false;
};

int inspect_command(const InspectOptions& options);

struct ListOptions {
  std::string topic;
  std::vector<std::string> filter;  ///< for `matrices`: options such as group=HB
};

std::vector<std::string> list_topics();
int list_command(const ListOptions& options);

int fetch_command(const std::vector<std::string>& specs);

struct ConvertOptions {
  std::string spec;
  std::string path;
  bool overwrite = false;
};

int convert_command(const ConvertOptions& options);

}  // namespace sparsemark::detail
