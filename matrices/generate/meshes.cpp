// The generators of unstructured meshes.

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <vector>

#include "matrices/generate/generators.hpp"
#include "matrices/generate/random.hpp"
#include "matrices/generate/values.hpp"
#include "matrices/recipe.hpp"
#include "matrices/support/limits.hpp"
#include "matrices/support/rows.hpp"

namespace sparsemark::detail {

/// Drops one node at random into each cell of a cube, which spaces them about as evenly as a mesher does, and joins
/// each to those in a ball of `nodes_in_reach` cells around it. Each node is its own neighbour. Returns the rows in
/// `own`.
HostMatrix node_graph(std::int64_t nodes, int nodes_in_reach, std::uint64_t seed, RowRange own);

std::vector<std::int32_t> shuffled_order(std::int64_t nodes, std::uint64_t seed);

/// Some rows of the graph in which node i is the old node order[i].
HostMatrix renumbered(const HostMatrix& graph, const std::vector<std::int32_t>& order, RowRange own);

namespace {

// Coordinates are integers, so that a distance is exact and the same from both ends.
constexpr std::int64_t cell = 1024;

using Point = std::array<std::int64_t, 3>;

std::int64_t squared_distance(const Point& a, const Point& b) {
  return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) + (a[2] - b[2]) * (a[2] - b[2]);
}

std::int64_t cube_side(std::int64_t cells) {
  std::int64_t side = 1;
  while (side * side * side < cells) ++side;
  return side;
}

/// The radius of a ball that holds so many cells.
std::int64_t radius_holding(int cells) {
  std::int64_t radius = 0;
  while (4'188'790 * (radius + 1) * (radius + 1) * (radius + 1) <= cells * cell * cell * cell * 1'000'000) ++radius;
  return radius;
}

}  // namespace

HostMatrix node_graph(std::int64_t nodes, int nodes_in_reach, std::uint64_t seed, RowRange own) {
  const std::int64_t reach = radius_holding(nodes_in_reach);
  const std::int64_t side = cube_side(nodes);
  const Random random(seed, Random::pattern);
  HostArray<Point> points(nodes);
  for_each_index(nodes, [&](std::int64_t node) {
    auto draws = random.stream(node);
    points[node] = {node % side, node / side % side, node / side / side};
    for (auto& coordinate : points[node]) coordinate = coordinate * cell + draws.below(cell);
  });

  const auto low = [&](std::int64_t at) { return std::max<std::int64_t>(at - reach, 0) / cell; };
  const auto high = [&](std::int64_t at) { return std::min((at + reach) / cell, side - 1); };
  return pattern_by_rows(own, nodes, [&](std::int64_t node, auto emit) {
    const Point here = points[node];
    for (auto z = low(here[2]); z <= high(here[2]); ++z) {
      for (auto y = low(here[1]); y <= high(here[1]); ++y) {
        const auto line = (z * side + y) * side;
        const auto last = std::min(line + high(here[0]), nodes - 1);
        for (auto other = line + low(here[0]); other <= last; ++other) {
          if (squared_distance(here, points[other]) <= reach * reach) emit(other);
        }
      }
    }
  });
}

std::vector<std::int32_t> shuffled_order(std::int64_t nodes, std::uint64_t seed) {
  std::vector<std::int32_t> order(nodes);
  std::iota(order.begin(), order.end(), 0);
  Random random(seed, Random::numbering);
  for (auto i = nodes - 1; i > 0; --i) std::swap(order[i], order[random.below(i + 1)]);
  return order;
}

HostMatrix renumbered(const HostMatrix& graph, const std::vector<std::int32_t>& order, RowRange own) {
  std::vector<std::int32_t> number(order.size());
  for_each_index(graph.rows, [&](std::int64_t i) { number[order[i]] = static_cast<std::int32_t>(i); });
  auto result = pattern_by_rows(own, graph.cols, [&](std::int64_t i, auto emit) {
    for (auto k = graph.offsets[order[i]]; k < graph.offsets[order[i] + 1]; ++k) emit(number[graph.columns[k]]);
  });
  for_each_index(result.rows, [&](std::int64_t i) {
    std::sort(result.columns.begin() + result.offsets[i], result.columns.begin() + result.offsets[i + 1]);
  });
  return result;
}

namespace {

constexpr int unknowns = 3;

/// A node and 14 neighbours, the mean in a mesh of tetrahedra.
constexpr int nodes_in_reach = 15;

/// Breadth first from a corner, as an advancing front or Cuthill–McKee numbers a mesh. Neighbours get near numbers,
/// and the cells leave no regular strides in the matrix.
std::vector<std::int32_t> front_order(const HostMatrix& graph) {
  std::vector<std::int32_t> order;
  std::vector<bool> reached(graph.rows);
  const auto reach_node = [&](std::int32_t node) {
    if (!reached[node]) order.push_back(node);
    reached[node] = true;
  };
  std::size_t done = 0;
  for (std::int32_t start = 0; start < graph.rows; ++start) {
    for (reach_node(start); done < order.size(); ++done) {
      const auto node = order[done];
      for (auto k = graph.offsets[node]; k < graph.offsets[node + 1]; ++k) reach_node(graph.columns[k]);
    }
  }
  return order;
}

/// The cells with a Dirichlet face: those on the surface of the cube, and the first of any island that is not joined
/// to one of them, which would make the Laplacian singular.
std::vector<bool> dirichlet_cells(const HostMatrix& graph) {
  const std::int64_t cells = graph.rows, side = cube_side(cells);
  std::vector<bool> held(cells), reached(cells);
  std::vector<std::int64_t> waiting;
  const auto hold = [&](std::int64_t start) {
    held[start] = reached[start] = true;
    for (waiting.push_back(start); !waiting.empty();) {
      const auto node = waiting.back();
      waiting.pop_back();
      for (auto k = graph.offsets[node]; k < graph.offsets[node + 1]; ++k) {
        if (!reached[graph.columns[k]]) waiting.push_back(graph.columns[k]);
        reached[graph.columns[k]] = true;
      }
    }
  };
  const auto outer = [&](std::int64_t at) { return at % side == 0 || at % side == side - 1; };
  for (std::int64_t i = 0; i < cells; ++i) {
    if (outer(i) || outer(i / side) || i < side * side || i + side * side >= cells) hold(i);
  }
  for (std::int64_t i = 0; i < cells; ++i) {
    if (!reached[i]) hold(i);
  }
  return held;
}

/// Some rows of a graph's Laplacian, unshifted, in which a Dirichlet face has weight 1. Row i is the cell order[i].
HostMatrix dirichlet_laplacian(const HostMatrix& graph, const std::vector<std::int32_t>& order, RowRange own,
                               DominantValues values) {
  const auto held = dirichlet_cells(graph);
  auto matrix = renumbered(graph, order, own);
  values.shift = 0;
  values.fill(matrix, own.first);
  for_each_index(matrix.rows, [&](std::int64_t i) {
    if (held[order[own.first + i]]) matrix.values[find_entry(matrix, i, own.first + i) - matrix.values.data()] += 1;
  });
  return matrix;
}

std::vector<std::int32_t> same_order(std::int64_t nodes) {
  std::vector<std::int32_t> order(nodes);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

}  // namespace

RowRecipe plan_fem(const Options& options) {
  const auto nodes = options.whole("nodes", 50'000, 1, max_dimension / unknowns);
  const bool scattered = options.choice("numbering", {"natural", "scattered"}) == "scattered";
  return [=, values = DominantValues(options)](const RowChoice& choice) {
    const auto rows = nodes * unknowns;
    const RowRange own =
        choice.checked(options.spec(), rows, rows, rows * unknowns * nodes_in_reach, csr_entry_bytes + 1);
    auto graph = node_graph(nodes, nodes_in_reach, values.seed, {0, nodes});
    graph = renumbered(graph, scattered ? shuffled_order(nodes, values.seed) : front_order(graph), {0, nodes});
    auto matrix = pattern_by_rows(own, rows, [&](std::int64_t row, auto emit) {
      for (auto k = graph.offsets[row / unknowns]; k < graph.offsets[row / unknowns + 1]; ++k) {
        for (int unknown = 0; unknown < unknowns; ++unknown) emit(graph.columns[k] * unknowns + unknown);
      }
    });
    values.fill(matrix, own.first);
    return matrix;
  };
}

RowRecipe plan_mesh(const Options& options) {
  const auto cells = options.whole("cells", 200'000, 1, max_dimension);
  // Polyhedral cells have about 14 faces, and hexahedra 6.
  const int row_length = 1 + static_cast<int>(options.whole("neighbours", 14, 4, 64));
  const bool scattered = options.choice("numbering", {"natural", "scattered"}) == "scattered";
  const bool dirichlet = options.choice("boundary", {"none", "dirichlet"}) == "dirichlet";
  if (dirichlet && options.has("shift")) options.fail("boundary=dirichlet has no shift; give one or the other");
  return [=, values = DominantValues(options)](const RowChoice& choice) {
    const RowRange own = choice.checked(options.spec(), cells, cells, cells * row_length, 2 * csr_entry_bytes);
    if (dirichlet) {
      return dirichlet_laplacian(node_graph(cells, row_length, values.seed, {0, cells}),
                                 scattered ? shuffled_order(cells, values.seed) : same_order(cells), own, values);
    }
    auto matrix = node_graph(cells, row_length, values.seed, scattered ? RowRange{0, cells} : own);
    if (scattered) matrix = renumbered(matrix, shuffled_order(cells, values.seed), own);
    values.fill(matrix, own.first);
    return matrix;
  };
}

}  // namespace sparsemark::detail
