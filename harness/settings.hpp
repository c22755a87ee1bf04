#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>
#include "harness/results/fields.hpp"

namespace sparsemark::detail {

/// What to measure, and how. The supervisor and its workers derive the same groups from it.
struct Settings {
  std::vector<std::string> suites;
  std::vector<std::string> matrices;  ///< SPECs; if there are none, each suite takes its own
  std::string variant;                ///< a regular expression
  std::string kernel;                 ///< likewise
  std::vector<int> threads;
  std::string bind;  ///< close or spread; if empty, what the environment says, or else spread
  std::string profile = "quick";
  std::string cache = "warm";
  std::string reorder = "none";
  std::string precision = "double";
  std::string energy = "best";  ///< the cases whose energy is measured: best, all or none
  std::string shard;            ///< K/N, or empty for the whole
  int repetitions = 0;
  int processes = 0;
  bool ceilings = true;   ///< measure the roofs even if their suite is not named
  bool defaults = false;  ///< the user named no suite and no matrix

  /// The options of single suites that the user gave, as typed, by their names without the dashes.
  Named<std::string> suite_options;
  /// `FILE:LINE: ` for each of those that a study file set. Workers are not told.
  std::map<std::string, std::string> study_places;

  int worker_threads = 0;  ///< the one of `threads` for which groups are being made

  SPARSEMARK_FIELDS(suites, matrices, variant, kernel, threads, bind, profile, cache, reorder, precision, energy, shard,
                    repetitions, processes, ceilings, defaults, suite_options)

  bool runs(const std::string& suite) const { return std::count(suites.begin(), suites.end(), suite) > 0; }
  bool full() const { return profile == "full"; }
  bool rcm() const { return reorder == "rcm"; }
  bool in_float() const { return precision == "float"; }
  bool cold() const { return cache == "cold"; }
  /// A sample repeats its call until it has taken about this long.
  double sample_seconds() const { return full() ? 0.03 : 0.01; }
};

}  // namespace sparsemark::detail
