#include <algorithm>
#include <utility>

#include "matrices/generate/generators.hpp"
#include "matrices/generate/random.hpp"
#include "matrices/generate/values.hpp"
#include "matrices/support/limits.hpp"

namespace sparsemark::detail {
namespace {

using Place = std::pair<std::int32_t, std::int32_t>;

/// Throws `degree` entries for each row, on average, at the places that draw_place(random) picks.
template <class DrawPlace>
RowRecipe plan_graph(const Options& options, std::int64_t rows, std::int64_t cols, DrawPlace draw_place) {
  const auto edges = rows * options.whole("degree", std::min<std::int64_t>(16, cols), 0, cols);
  return [=, seed = options.seed()](const RowChoice& choice) {
    const RowRange own = choice.checked(options.spec(), rows, cols, edges, assembled_entry_bytes);
    auto matrix = pattern_by_draws(own, cols, edges, seed, [&](std::int64_t, Random random, const auto& emit) {
      const Place place = draw_place(random);
      emit(place.first, place.second);
    });
    fill_random_values(matrix, seed, own.first);
    return matrix;
  };
}

/// Descends `scale` times into a quadrant, with Graph500's probabilities: 0.57, 0.19, 0.19 and 0.05.
Place draw_rmat_place(int scale, Random& random) {
  constexpr unsigned top_left = 65536 * 57 / 100, top_right = 65536 * 76 / 100, bottom_left = 65536 * 95 / 100;
  Place place{0, 0};
  std::uint64_t bits = 0;
  for (int level = 0; level < scale; ++level, bits >>= 16) {
    if (level % 4 == 0) bits = random.bits();
    const unsigned draw = bits & 0xffff;
    const int quadrant = (draw >= top_left) + (draw >= top_right) + (draw >= bottom_left);
    place = {2 * place.first + (quadrant >> 1), 2 * place.second + (quadrant & 1)};
  }
  return place;
}

}  // namespace

RowRecipe plan_rmat(const Options& options) {
  const auto scale = static_cast<int>(options.whole("scale", 18, 0, 30));
  const auto n = std::int64_t{1} << scale;
  return plan_graph(options, n, n, [scale](Random& random) { return draw_rmat_place(scale, random); });
}

RowRecipe plan_random(const Options& options) {
  const auto rows = options.whole("n", 500'000, 1, max_dimension);
  const auto cols = options.whole("cols", rows, 1, max_dimension);
  return plan_graph(options, rows, cols, [=](Random& random) {
    const auto row = random.below(rows);
    return Place{row, random.below(cols)};
  });
}

namespace {

/// The links that one node starts: to nodes nearby, sometimes to one anywhere, and to the supply and clock nets.
template <class Link>
void draw_links(std::int64_t node, std::int64_t n, std::int64_t hubs, Random& random, const Link& link) {
  const double kind = random.fraction();
  const int nearby = kind < 0.5 ? 1 : kind < 0.8 ? 2 : 3;
  for (int i = 0; i < nearby; ++i) {
    const int span = 2 << random.below(8);
    const auto other = node + 1 + random.below(span);
    if (other < n) link(other);
  }
  if (random.fraction() < 0.1) link(random.below(n));
  // The hubs are spread evenly through the rows. Hub h, from 1, reaches one node in 10·h.
  for (std::int64_t hub = 1; hub <= hubs; ++hub) {
    if (random.fraction() * hub < 0.1) link((2 * hub - 1) * n / (2 * hubs));
  }
}

}  // namespace

RowRecipe plan_circuit(const Options& options) {
  const auto n = options.whole("n", 1'000'000, 1, max_dimension);
  const auto hubs = options.whole("hubs", 8, 0, 1000);
  return [=, values = DominantValues(options)](const RowChoice& choice) {
    const RowRange own = choice.checked(options.spec(), n, n, 6.0 * n, assembled_entry_bytes);
    auto matrix = pattern_by_draws(own, n, n, values.seed, [&](std::int64_t node, Random random, const auto& emit) {
      emit(node, node);
      draw_links(node, n, hubs, random, [&](std::int64_t other) {
        emit(node, other);
        emit(other, node);
      });
    });
    values.fill(matrix, own.first);
    return matrix;
  };
}

}  // namespace sparsemark::detail
