#pragma once

#include <string>
#include <vector>

#include "matrices/generate/options.hpp"
#include "matrices/recipe.hpp"

namespace sparsemark::detail {

struct Generator {
  std::string name;
  Recipe (*plan)(const Options&);  ///< checks the options, and leaves the work to the recipe
  std::vector<std::string> keys;
  std::string example_options;
  std::string summary;
};

/// The generator with this lower-case name, or null.
const Generator* find_generator(const std::string& name);

/// Separated by commas, for a message.
std::string generator_names();

Recipe plan_banded(const Options& options);
Recipe plan_stencil(const Options& options);
Recipe plan_fem(const Options& options);
Recipe plan_circuit(const Options& options);
Recipe plan_rmat(const Options& options);
Recipe plan_random(const Options& options);
Recipe plan_tile(const Options& options);

}  // namespace sparsemark::detail
