#include <fmt/format.h>

#include <cfloat>
#include <cmath>

#include "matrices/support/parallel.hpp"
#include "suites/coschedule/jobs/jobs.hpp"

namespace sparsemark::detail::coschedule {
namespace {

using Labels = HostArray<std::int32_t>;

/// Checks one iteration: each point has gone to the nearest mean of the clusters `before`.
Verdict check_iteration(const HostArray<double>& coordinates, int clusters, const Labels& before, const Labels& after) {
  const auto points = static_cast<std::int64_t>(before.size());
  const auto is_cluster = [&](int label) { return label >= 0 && label < clusters; };
  if (!std::all_of(before.begin(), before.end(), is_cluster) || !std::all_of(after.begin(), after.end(), is_cluster)) {
    return {0, "a point has no cluster"};
  }
  std::vector<double> counts(clusters);
  for (const int cluster : before) ++counts[cluster];
  std::vector<double> means(dimensions * clusters);
  for_each_task(dimensions, [&](std::int64_t d) {
    double* const mean = &means[d * clusters];
    for (std::int64_t i = 0; i < points; ++i) mean[before[i]] += coordinates[d * points + i];
    for (int c = 0; c < clusters; ++c) mean[c] = counts[c] > 0 ? mean[c] / counts[c] : coordinates[d * points + c];
  });
  const std::int64_t stray = find_first(points, [&](std::int64_t i) {
    std::vector<double> squares(clusters);
    for (int d = 0; d < dimensions; ++d) {
      const double own = coordinates[d * points + i];
      for (int c = 0; c < clusters; ++c) squares[c] += std::pow(own - means[d * clusters + c], 2);
    }
    return squares[after[i]] > *std::min_element(squares.begin(), squares.end()) + 256 * DBL_EPSILON;
  });
  return {0, stray == points ? "" : fmt::format("point {} is not in the nearest cluster", stray + 1)};
}

}  // namespace

/// Random points in the unit cube, which are still changing clusters in the last iteration. A step is one iteration.
JobKind kmeans_job(const Sizes& sizes) {
  const int points = sizes.kmeans.points;
  const int clusters = sizes.kmeans.clusters;
  const int steps = sizes.kmeans.steps;
  const auto make = [=] {
    const device::Vector coordinates(dimensions * points);
    fill_random({*whole_device()}, coordinates, 1, 0);
    const auto labels = device::allocate_array<std::int32_t>(points);
    const auto sums = device::allocate_array<std::uint64_t>(clusters * (dimensions + 1));
    const auto centres = device::allocate_array<Centre>(clusters);
    const auto queue = [=](const Launch& launch, int step) {
      const Clustering clustering{points, clusters, coordinates.data(), labels.get(), sums.get(), centres.get()};
      if (step == 0) empty_clusters(launch, clustering);
      improve_clusters(launch, clustering);
    };
    return Job{queue, labels.get(), points / 2, [=](const auto& run) {
                 run(steps - 1);
                 const Labels before = device::download_array(labels.get(), points);
                 run(steps);
                 return check_iteration(coordinates.download(), clusters, before,
                                        device::download_array(labels.get(), points));
               }};
  };
  const double visits = static_cast<double>(steps) * points;
  return {"k-means", {1, 0.25, 0.125}, steps, 2 * visits * clusters * dimensions, visits * (8 * dimensions + 4), make};
}

}  // namespace sparsemark::detail::coschedule
