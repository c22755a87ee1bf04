#include "matrices/generate/generators.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "matrices/spec.hpp"
#include "matrices/support/limits.hpp"

namespace sparsemark::detail {
namespace {

const std::vector<Generator>& generators() {
  static const std::vector<Generator> table{
      {"banded",
       plan_banded,
       {"n", "width", "shift", "values", "seed"},
       "n=1000000,width=3",
       "n rows with width diagonals on each side"},
      {"stencil",
       plan_stencil,
       {"points", "n", "shift", "values", "seed"},
       "points=7,n=100",
       "a 2-D (5, 9 points) or 3-D (7, 27) grid of n a side"},
      {"fem",
       plan_fem,
       {"nodes", "numbering", "shift", "values", "seed"},
       "nodes=50000,numbering=scattered",
       "an unstructured 3-D mesh, 3 unknowns a node"},
      {"circuit",
       plan_circuit,
       {"n", "hubs", "shift", "values", "seed"},
       "n=1000000",
       "short rows and a few very long ones"},
      {"rmat",
       plan_rmat,
       {"scale", "degree", "seed"},
       "scale=18,degree=16",
       "a power-law graph of 2^scale rows, unpermuted"},
      {"random",
       plan_random,
       {"n", "cols", "degree", "seed"},
       "n=500000,degree=16",
       "entries at uniformly random places"},
      {"tile",
       plan_tile,
       {"of", "copies", "entries", "layout", "shift", "values", "seed"},
       "of=matrix.mtx,copies=100",
       "a file's pattern repeated with fresh values"},
      {"mesh",
       plan_mesh,
       {"cells", "neighbours", "numbering", "boundary", "shift", "values", "seed"},
       "cells=200000,neighbours=14",
       "an unstructured 3-D finite-volume mesh, a row a cell"},
      {"poisson",
       plan_poisson,
       {"dim", "n", "jump", "anisotropy", "convection"},
       "dim=3,n=100",
       "Poisson's equation on a grid of n a side, unshifted"},
      {"elasticity", plan_elasticity, {"n", "nu"}, "n=40", "3-D linear elasticity on n hexahedra a side, unshifted"},
  };
  return table;
}

}  // namespace

RowRange RowChoice::checked(const std::string& spec, double rows, double cols, double entries,
                            double entry_bytes) const {
  const bool whole = !among || std::max(rows, cols) > max_dimension;
  if (whole) require_room(spec, rows, cols, entries, entry_bytes);
  if (whole) return {0, static_cast<std::int64_t>(rows)};
  const RowRange own = among(static_cast<std::int64_t>(rows));
  const double share = std::min(1.0, parts * static_cast<double>(own.count()) / std::max(rows, 1.0));
  require_room(spec, share * rows, share * cols, share * entries, entry_bytes);
  return own;
}

const Generator* find_generator(const std::string& name) {
  for (const auto& generator : generators()) {
    if (generator.name == name) return &generator;
  }
  return nullptr;
}

std::string generator_names() {
  std::string names;
  for (const auto& generator : generators()) names += (names.empty() ? "" : ", ") + generator.name;
  return names;
}

std::vector<GeneratorHelp> generator_help() {
  std::vector<GeneratorHelp> help;
  for (const auto& generator : generators()) {
    help.push_back({generator.name + ":" + generator.example_options,
                    fmt::format("{}; options {}", generator.summary, fmt::join(generator.keys, ", "))});
  }
  return help;
}

}  // namespace sparsemark::detail
