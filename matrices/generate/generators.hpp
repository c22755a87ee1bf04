#pragma once

#include <string>
#include <vector>

#include "matrices/generate/options.hpp"
#include "matrices/recipe.hpp"

namespace sparsemark::detail {

struct Generator {
  std::string name;
  RowRecipe (*plan)(const Options&);  ///< checks the options, and leaves the work to the recipe
  std::vector<std::string> keys;
  std::string example_options;
  std::string summary;
};

/// The generator with this lower-case name, or null.
const Generator* find_generator(const std::string& name);

/// Separated by commas, for a message.
std::string generator_names();

RowRecipe plan_banded(const Options& options);
RowRecipe plan_stencil(const Options& options);
RowRecipe plan_fem(const Options& options);
RowRecipe plan_mesh(const Options& options);
RowRecipe plan_poisson(const Options& options);
RowRecipe plan_elasticity(const Options& options);
RowRecipe plan_circuit(const Options& options);
RowRecipe plan_rmat(const Options& options);
RowRecipe plan_random(const Options& options);
RowRecipe plan_tile(const Options& options);

}  // namespace sparsemark::detail
