// The generators whose entries lie on a few diagonals.

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

#include "matrices/generate/generators.hpp"
#include "matrices/generate/values.hpp"
#include "matrices/support/limits.hpp"
#include "matrices/support/rows.hpp"

namespace sparsemark::detail {

RowRecipe plan_banded(const Options& options) {
  const auto n = options.whole("n", 1'000'000, 1, max_dimension);
  const auto width = std::min(options.whole("width", 3, 0, max_dimension), n - 1);
  DominantValues values(options);
  if (!options.has("shift")) {
    values.dominance = 2;
    values.shift = 10;
    values.even_shift = true;
  }
  return [=](const RowChoice& choice) {
    const RowRange own =
        choice.checked(options.spec(), n, n, n * (2.0 * width + 1) - width * (width + 1.0), csr_entry_bytes);
    auto matrix = pattern_by_rows(own, n, [&](std::int64_t row, auto emit) {
      const auto last = std::min(row + width, n - 1);
      for (auto column = std::max<std::int64_t>(row - width, 0); column <= last; ++column) emit(column);
    });
    values.fill(matrix, own.first);
    return matrix;
  };
}

namespace {

struct Step {
  int x, y, z;
};

bool is_3d(int points) { return points == 7 || points == 27; }

/// In the order of ascending columns.
std::vector<Step> stencil_steps(int points) {
  const bool star = points == 5 || points == 7;
  std::vector<Step> steps;
  for (int i = 0; i < 27; ++i) {
    const Step step{i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
    const bool on_axis = std::abs(step.x) + std::abs(step.y) + std::abs(step.z) <= 1;
    if ((is_3d(points) || step.z == 0) && (on_axis || !star)) steps.push_back(step);
  }
  return steps;
}

}  // namespace

RowRecipe plan_stencil(const Options& options) {
  const int points = std::stoi(options.choice("points", {"7", "5", "9", "27"}));
  // The longest sides whose cube and square are within max_dimension.
  const auto n = is_3d(points) ? options.whole("n", 100, 1, 1290) : options.whole("n", 1000, 1, 46340);
  const auto layers = is_3d(points) ? n : 1;
  return [=, values = DominantValues(options), steps = stencil_steps(points)](const RowChoice& choice) {
    const auto rows = n * n * layers;
    const RowRange own = choice.checked(options.spec(), rows, rows, rows * points, csr_entry_bytes);
    const auto within = [](std::int64_t at, std::int64_t length) { return at >= 0 && at < length; };
    auto matrix = pattern_by_rows(own, rows, [&](std::int64_t row, auto emit) {
      const auto x = row % n, y = row / n % n, z = row / n / n;
      for (const auto& step : steps) {
        if (within(x + step.x, n) && within(y + step.y, n) && within(z + step.z, layers)) {
          emit(row + step.x + n * (step.y + n * step.z));
        }
      }
    });
    values.fill(matrix, own.first);
    return matrix;
  };
}

}  // namespace sparsemark::detail
