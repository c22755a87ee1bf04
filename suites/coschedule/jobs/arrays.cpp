// The jobs on plain arrays. Running all of one again on the host would take seconds, so the host repeats its last step.

#include <cfloat>
#include <cmath>

#include "matrices/support/parallel.hpp"
#include "operations/dense/operation.hpp"
#include "suites/coschedule/jobs/jobs.hpp"

namespace sparsemark::detail::coschedule {
namespace {

using device::Vector;

HostArray<double> diffused(const Grid& grid, const HostArray<double>& from) {
  const std::int64_t nx = 1 << grid.x_bits;
  const std::int64_t ny = 1 << grid.y_bits;
  const std::int64_t nz = 1 << grid.z_bits;
  HostArray<double> to(from.size());
  for_each_task(ny * nz, [&](std::int64_t line) {
    const auto line_at = [&](int dy, int dz) {
      return &from[((line / ny + dz + nz) % nz * ny + (line + dy + ny) % ny) * nx];
    };
    const double* const own = line_at(0, 0);
    const double* const around[] = {line_at(-1, 0), line_at(1, 0), line_at(0, -1), line_at(0, 1)};
    for (std::int64_t x = 0; x < nx; ++x) {
      double gain = own[x == 0 ? nx - 1 : x - 1] + own[x == nx - 1 ? 0 : x + 1] - 2 * own[x];
      for (const double* other : around) gain += other[x] - own[x];
      to[line * nx + x] = own[x] + diffusion * gain;
    }
  });
  return to;
}

/// Every value within the same `bound`.
Expected within(double bound, HostArray<double> values) {
  Expected expected{std::move(values), {}};
  expected.bound.resize(expected.value.size());
  for_each_index(expected.value.size(), [&](std::int64_t i) { expected.bound[i] = bound; });
  return expected;
}

/// The matrices are by rows, and B is square.
Verdict check_product(const HostArray<double>& a, const HostArray<double>& b, const HostArray<double>& c,
                      std::int64_t cols) {
  const auto rows = static_cast<std::int64_t>(a.size()) / cols;
  return GemmReference<double>({a.data(), rows, cols}, {b.data(), cols, cols}).check({c.data(), rows, cols});
}

}  // namespace

/// Explicit heat flow from random values in [0, 1). A step is two sweeps, there and back.
JobKind stencil_job(const Sizes::Stencil& size) {
  const Grid grid = size.grid;
  const int steps = size.steps;
  const auto make = [=] {
    const Vector heat(grid.points());
    const Vector spare(grid.points());
    const auto queue = [=](const Launch& launch, int step) {
      if (step == 0) fill_random(launch, heat, 1, 0);
      diffuse(launch, grid, heat.data(), spare.data());
      diffuse(launch, grid, spare.data(), heat.data());
    };
    return Job{queue, heat.data(), heat.size(), [=](const auto& run) {
                 run(steps - 1);
                 const Expected expected = within(16 * DBL_EPSILON, diffused(grid, diffused(grid, heat.download())));
                 run(steps);
                 return compare(heat.download(), expected);
               }};
  };
  const bool cube = grid.y_bits > 0;
  const double updates = 2.0 * steps * grid.points();
  return {cube ? "stencil-3d" : "stencil-2d", {1, 0.375, 0.25}, steps, (cube ? 8 : 6) * updates, 16 * updates, make};
}

/// X ← XB, again and again, as in subspace iteration. B's scale keeps X about as large as it was.
JobKind dense_job(const Sizes& sizes) {
  const std::int64_t rows = sizes.dense.rows;
  const std::int64_t cols = sizes.dense.cols;
  const int steps = sizes.dense.steps;
  const auto make = [=] {
    const std::array x{Vector(rows * cols), Vector(rows * cols)};
    const Vector b(cols * cols);
    fill_random({*whole_device()}, b, 2, -0.5, std::sqrt(12.0 / cols));
    const auto queue = [=](const Launch& launch, int step) {
      if (step == 0) fill_random(launch, x[0], 1, -0.5);
      multiply(launch,
               {{x[step % 2].data(), rows, cols}, {b.data(), cols, cols}, {x[1 - step % 2].data(), rows, cols}});
    };
    return Job{queue, x[steps % 2].data(), rows * cols, [=](const auto& run) {
                 run(steps);
                 return check_product(x[1 - steps % 2].download(), b.download(), x[steps % 2].download(), cols);
               }};
  };
  return {"dense", {1, 0.125, 0.0625}, steps, 2.0 * steps * rows * cols * cols, 8.0 * steps * (2 * rows + cols) * cols,
          make};
}

/// y += x, twice a step. Every sum is exact.
JobKind add_job(const Sizes& sizes) {
  const std::int64_t length = sizes.add.length;
  const int steps = sizes.add.steps;
  const auto make = [=] {
    const Vector x(length);
    const Vector y(length);
    fill_random({*whole_device()}, x, 1, 0.5);
    const auto queue = [=](const Launch& launch, int step) {
      if (step == 0) fill_random(launch, y, 1, 0.5);
      add(launch, x, y);
      add(launch, x, y);
    };
    return Job{queue, y.data(), length, [=](const auto& run) {
                 run(steps);
                 HostArray<double> sums = x.download();
                 for_each_index(length, [&](std::int64_t i) { sums[i] *= 1 + 2 * steps; });
                 return compare(y.download(), within(0, std::move(sums)));
               }};
  };
  return {"vector-add", {1, 0.5, 0.25}, steps, 2.0 * steps * length, 48.0 * steps * length, make};
}

}  // namespace sparsemark::detail::coschedule
