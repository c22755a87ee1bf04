#pragma once

#include <memory>
#include <string>
#include <vector>

#include "harness/case.hpp"
#include "harness/json.hpp"
#include "harness/settings.hpp"

namespace sparsemark::detail {

struct Output {
  std::string path;  ///< of the result file; empty for none
  bool resume = false;
  bool overwrite = false;
  std::string study;   ///< the file that options came from, if any
  std::string commit;  ///< to record in the place of this build's, if any
  std::string label;
  bool quiet = false;  ///< no progress and no warnings, for a run whose times are not wanted
};

/// What the harness needs of the suites.
struct Plan {
  std::function<std::vector<Group>(const Settings&)> groups;
  /// Adds what can be said only of a whole result.
  std::function<void(Json&)> conclude;
};

/// What measures groups for the supervisor.
class Measurer {
 public:
  virtual ~Measurer() = default;

  /// Its threads' affinity, its caches, its GPU and its peers' versions.
  virtual const Json& description() const = 0;
  /// The group's records. If the worker dies, they say so, and it is no longer `alive`.
  virtual Json measure(std::size_t number, const Group& group) = 0;
  virtual bool alive() const = 0;
};

/// Starts a Measurer with so many threads.
using Hire = std::function<std::unique_ptr<Measurer>(const Settings&, int threads)>;

/// Has workers measure every group at every thread count, and returns the result. The file is brought up to date as
/// groups finish; beside it, until the run is complete, lies the journal. Never starts the device itself.
/// Without `hire`, each worker is a new process.
Json supervise(const Settings& settings, const Plan& plan, const Output& output,
               const std::vector<std::string>& command, const Hire& hire = {});

}  // namespace sparsemark::detail
