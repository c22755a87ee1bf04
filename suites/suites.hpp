#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "harness/case.hpp"

#include "harness/settings.hpp"

namespace sparsemark::detail {

/// What a suite does with an option that changes its input.
enum class Response { follows, ignores, refuses };

/// An option of `run` that belongs to one suite, which reads it as a GivenOption.
struct SuiteOption {
  std::string name;
  std::string value_name;
  std::string help;
};

struct Suite {
  std::string name;
  std::string summary;
  std::vector<Group> (*groups)(const Settings&);
  bool by_default = false;
  Response reorder = Response::refuses;
  Response precision = Response::refuses;
  /// If set, the thread counts to sweep on so many cores unless the user names some.
  std::vector<int> (*threads)(int cores) = nullptr;
  /// If set, adds its findings to a result.
  void (*conclude)(nlohmann::ordered_json& result) = nullptr;
  std::vector<SuiteOption> options{};
  /// Whether it runs on all ranks under a launcher, keeping the promises in harness/ranks.hpp.
  bool on_ranks = false;
  bool on_gpu = true;  ///< whether a GPU build runs it
};

const std::vector<Suite>& suites();

/// The groups of a run, in the order in which they are measured. Throws InputError if the settings select nothing.
std::vector<Group> plan_run(const Settings& settings);

void conclude_run(nlohmann::ordered_json& result);

std::vector<Group> ceilings_groups(const Settings& settings);
std::vector<Group> spmv_groups(const Settings& settings);
std::vector<Group> vector_groups(const Settings& settings);
std::vector<Group> cg_groups(const Settings& settings);
std::vector<Group> solve_groups(const Settings& settings);

std::vector<Group> dense_groups(const Settings& settings);
std::vector<SuiteOption> dense_options();
void conclude_dense(nlohmann::ordered_json& result);

std::vector<Group> schedule_groups(const Settings& settings);
std::vector<int> schedule_threads(int cores);
void conclude_schedule(nlohmann::ordered_json& result);

std::vector<Group> mesh_groups(const Settings& settings);
void conclude_mesh(nlohmann::ordered_json& result);

std::vector<Group> distributed_groups(const Settings& settings);
void conclude_distributed(nlohmann::ordered_json& result);

std::vector<Group> residency_groups(const Settings& settings);
std::vector<int> residency_threads(int cores);
void conclude_residency(nlohmann::ordered_json& result);

std::vector<Group> coschedule_groups(const Settings& settings);
std::vector<SuiteOption> coschedule_options();
void conclude_coschedule(nlohmann::ordered_json& result);

}  // namespace sparsemark::detail
