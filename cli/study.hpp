#pragma once

#include <string>
#include <vector>

namespace sparsemark::detail {

struct StudyOption {
  std::string name;
  std::vector<std::string> values;  ///< as they would be typed on the command line
  int line;
};

/// Reads a study: a TOML file whose keys are the options of `run`. Throws InputError.
/// CLI11's own reader takes only part of TOML; version 2.1 has no arrays over several lines.
std::vector<StudyOption> read_study(const std::string& path);

}  // namespace sparsemark::detail
