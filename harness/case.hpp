#pragma once
// What a suite hands the harness. A case declares its work, and the harness derives every rate.

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "matrices/sparsity_plot.hpp"

namespace sparsemark::detail {

/// For one operation.
struct Work {
  double flops = 0;
  double effective_bytes = 0;    ///< the same for every variant; compares them
  double moved_bytes = 0;        ///< the least that this variant must move; places it on the roofline
  double working_set_bytes = 0;  ///< decides which roof applies; 0 if none does

  Work times(double count) const {
    return {count * flops, count * effective_bytes, count * moved_bytes, count * working_set_bytes};
  }
};

struct Verdict {
  double error = 0;     ///< the worst error as a share of its bound
  std::string problem;  ///< empty if the result is right
};

using Counters = std::vector<std::pair<std::string, double>>;
using Parameters = std::vector<std::pair<std::string, std::string>>;

/// The relative residual after so many iterations.
using Residuals = std::map<std::int64_t, double>;

/// The course of a run, or the shape of a plan, for the report to draw.
struct Trace {
  Residuals residuals;
  Counters kernel_seconds;  ///< for one iteration, by label
  std::map<std::string, std::vector<double>> series{};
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
  /// If set, called after the timing, for what the suite measures besides.
  std::function<Counters()> counters{};
  /// Likewise.
  std::function<Trace()> trace{};
  /// If set, called after `verify`: how many times one operation does `work`, where only running it can tell.
  std::function<std::int64_t()> repeats_of_work{};
  /// If set, it takes so many samples of one call each, whatever the settings say, and `verify` is its only warm-up.
  /// For calls that take seconds.
  int samples = 0;
};

struct Case {
  std::string kernel;
  std::string variant;
  bool peer = false;
  /// Timed as the set-up. Throws UnsupportedInput if the case does not apply.
  std::function<Prepared()> prepare;
  /// What tells apart several cases of one variant.
  Parameters parameters{};
};

struct MatrixFacts {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t entries = 0;
  std::string fingerprint;
  std::string sha256;  ///< of its archive, if it comes from the collection
  bool tiled = false;  ///< copies of a real pattern, not the real matrix
  std::vector<std::string> thumbnail;
  std::vector<LengthBin> row_lengths;
};

/// The `load` of a Group whose cases make their own data.
inline std::nullopt_t no_input() { return std::nullopt; }

/// Cases that share their input and are timed in turn. Making a Group costs nothing and needs no device.
struct Group {
  std::string suite;
  std::string matrix;     ///< its SPEC, if the input is a matrix
  std::int64_t size = 0;  ///< otherwise its elements or bytes
  /// Makes the input, which the cases hold until the Group is destroyed.
  std::function<std::optional<MatrixFacts>()> load;
  std::vector<Case> cases{};

  std::string input() const { return matrix.empty() ? "size:" + std::to_string(size) : matrix; }
};

}  // namespace sparsemark::detail
