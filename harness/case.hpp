#pragma once
// What a suite hands the harness. A case declares its work, and the harness derives every rate.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/results/record.hpp"

namespace sparsemark::detail {

struct Verdict {
  double error = 0;     ///< the worst error as a share of its bound
  std::string problem;  ///< empty if the result is right
};

/// A variant that is set up. `verify` checks the very object that `run` calls.
struct Prepared {
  Work work;
  std::function<void()> run;
  std::function<Verdict()> verify;
  std::string plan{};
  /// If set, called before every `run`, outside the timer.
  std::function<void()> reset{};
  /// How many operations one `run` performs. Times are given for one.
  std::int64_t operations = 1;
  /// If set, called after the timing, for what the suite measures besides. `setup_seconds` among them says
  /// that each `run` includes a set-up, which takes so long.
  std::function<Counters()> counters{};
  /// Likewise.
  std::function<Trace()> trace{};
  /// If set, called after `verify`: how many times one operation does `work`, where only running it can tell.
  std::function<std::int64_t()> repeats_of_work{};
  /// If set, it takes so many samples of one call each, whatever the settings say, and `verify` is its only warm-up.
  /// For calls that take seconds.
  int samples = 0;
  /// If set, called after each `run` for the time that it measured itself, in place of the harness's.
  std::function<double()> own_seconds{};
  /// If set, called after `verify` for the plan and `gains_from`, where only running it can tell.
  std::function<std::pair<std::string, std::string>()> verified_plan{};
  /// Such as `symmetry`, if its layout gains from the values.
  std::string gains_from{};
};

struct Case {
  std::string kernel;
  std::string variant;
  bool peer = false;
  /// Timed as the set-up. Throws UnsupportedInput if the case does not apply.
  std::function<Prepared()> prepare;
  /// What tells apart several cases of one variant.
  Parameters parameters{};
  Meaning meaning{};
};

/// The `load` of a Group whose cases make their own data.
inline std::nullopt_t no_input() { return std::nullopt; }

/// Cases that share their input and are timed in turn. Making a Group costs nothing and needs no device.
struct Group {
  std::string matrix;     ///< its SPEC, if the input is a matrix
  std::int64_t size = 0;  ///< otherwise its elements or bytes
  /// Makes the input, which the cases hold until the Group is destroyed.
  std::function<std::optional<MatrixFacts>()> load;
  std::vector<Case> cases{};
  // These are filled in when the run is planned.
  std::string suite{};
  std::string source{};  ///< the SPEC, where `matrix` may gain a number to keep two names apart

  std::string input() const { return matrix.empty() ? "size:" + std::to_string(size) : matrix; }
};

}  // namespace sparsemark::detail
