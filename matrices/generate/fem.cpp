#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "matrices/generate/generators.hpp"
#include "matrices/generate/random.hpp"
#include "matrices/generate/values.hpp"
#include "matrices/support/limits.hpp"
#include "matrices/support/rows.hpp"

namespace sparsemark::detail {
namespace {

constexpr int unknowns = 3;

// Coordinates are integers, so that a distance is exact and the same from both ends.
constexpr std::int64_t cell = 1024;
/// A ball of this radius holds 15 cells: a node and 14 neighbours, the mean in a mesh of tetrahedra.
constexpr std::int64_t reach = 1566;
constexpr double nodes_in_reach = 15;

using Point = std::array<std::int64_t, 3>;

std::int64_t squared_distance(const Point& a, const Point& b) {
  return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) + (a[2] - b[2]) * (a[2] - b[2]);
}

/// Drops one node at random into each cell of a cube, which spaces them about as evenly as a mesher does, and joins
/// those within reach. Each node is its own neighbour.
HostMatrix node_graph(std::int64_t nodes, std::uint64_t seed) {
  std::int64_t side = 1;
  while (side * side * side < nodes) ++side;
  const Random random(seed, Random::pattern);
  std::vector<Point> points(nodes);
  for_each_index(nodes, [&](std::int64_t node) {
    auto draws = random.stream(node);
    points[node] = {node % side, node / side % side, node / side / side};
    for (auto& coordinate : points[node]) coordinate = coordinate * cell + draws.below(cell);
  });

  const auto low = [&](std::int64_t at) { return std::max<std::int64_t>(at - reach, 0) / cell; };
  const auto high = [&](std::int64_t at) { return std::min((at + reach) / cell, side - 1); };
  return pattern_by_rows(nodes, nodes, [&](std::int64_t node, auto emit) {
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

std::vector<std::int32_t> shuffled_order(std::int64_t nodes, std::uint64_t seed) {
  std::vector<std::int32_t> order(nodes);
  std::iota(order.begin(), order.end(), 0);
  Random random(seed, Random::numbering);
  for (auto i = nodes - 1; i > 0; --i) std::swap(order[i], order[random.below(i + 1)]);
  return order;
}

/// The graph in which node i is the old node order[i].
HostMatrix renumbered(const HostMatrix& graph, const std::vector<std::int32_t>& order) {
  std::vector<std::int32_t> number(order.size());
  for_each_index(graph.rows, [&](std::int64_t i) { number[order[i]] = static_cast<std::int32_t>(i); });
  auto result = pattern_by_rows(graph.rows, graph.cols, [&](std::int64_t i, auto emit) {
    for (auto k = graph.offsets[order[i]]; k < graph.offsets[order[i] + 1]; ++k) emit(number[graph.columns[k]]);
  });
  for_each_index(result.rows, [&](std::int64_t i) {
    std::sort(result.columns.begin() + result.offsets[i], result.columns.begin() + result.offsets[i + 1]);
  });
  return result;
}

}  // namespace

Recipe plan_fem(const Options& options) {
  const auto nodes = options.whole("nodes", 50'000, 1, max_dimension / unknowns);
  const bool scattered = options.choice("numbering", {"natural", "scattered"}) == "scattered";
  return [=, values = DominantValues(options)] {
    const auto rows = nodes * unknowns;
    require_room(options.spec(), rows, rows, rows * unknowns * nodes_in_reach, csr_entry_bytes + 1);
    auto graph = node_graph(nodes, values.seed);
    graph = renumbered(graph, scattered ? shuffled_order(nodes, values.seed) : front_order(graph));
    auto matrix = pattern_by_rows(rows, rows, [&](std::int64_t row, auto emit) {
      for (auto k = graph.offsets[row / unknowns]; k < graph.offsets[row / unknowns + 1]; ++k) {
        for (int unknown = 0; unknown < unknowns; ++unknown) emit(graph.columns[k] * unknowns + unknown);
      }
    });
    values.fill(matrix);
    return matrix;
  };
}

}  // namespace sparsemark::detail
