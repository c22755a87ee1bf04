// A program would ask the device after each level of a search whether to go on. A job must not wait, so it queues just
// as many as the host's search had.

#include <fmt/format.h>

#include <mutex>

#include "matrices/spec.hpp"
#include "matrices/support/parallel.hpp"
#include "suites/coschedule/jobs/jobs.hpp"

namespace sparsemark::detail::coschedule {
namespace {

/// The searches from vertices 0, 1 and so on, done on the host.
struct Searches {
  Searches(HostMatrix matrix, int count) : graph(std::move(matrix)), depths(count) {
    sums.value.assign(graph.rows, 0);
    sums.bound.assign(graph.rows, 0);
    std::mutex mutex;
    for_each_task(count, [&](std::int64_t source) {
      std::vector<std::int32_t> level(graph.rows, -1);
      std::vector<std::int32_t> reached{static_cast<std::int32_t>(source)};
      double edges = 0;
      level[source] = 0;
      for (std::size_t next = 0; next < reached.size(); ++next) {
        const std::int32_t vertex = reached[next];
        for (auto edge = graph.offsets[vertex]; edge < graph.offsets[vertex + 1]; ++edge, ++edges) {
          if (level[graph.columns[edge]] >= 0) continue;
          level[graph.columns[edge]] = level[vertex] + 1;
          reached.push_back(graph.columns[edge]);
        }
      }
      const std::lock_guard lock(mutex);
      depths[source] = level[reached.back()];
      // An edge's target; a reached vertex's offset, level and place in a frontier; the passes before and after.
      bytes += 4 * edges + 20.0 * reached.size() + 24.0 * graph.rows;
      for (std::int32_t vertex = 0; vertex < graph.rows; ++vertex) sums.value[vertex] += 1 + level[vertex];
    });
  }

  HostMatrix graph;
  std::vector<int> depths;
  Expected sums;
  double bytes = 0;
};

}  // namespace

/// Sums of distances, as for closeness centrality, on a random graph of degree 6. A step is one search.
JobKind search_job(const Sizes& sizes) {
  const int steps = sizes.graph.searches;
  const auto host =
      std::make_shared<const Searches>(load_matrix(fmt::format("random:n={},degree=6", sizes.graph.vertices)), steps);
  const auto make = [=] {
    const std::int32_t n = host->graph.rows;
    const auto offsets =
        device::upload_array(HostArray<std::int32_t>(host->graph.offsets.begin(), host->graph.offsets.end()));
    const auto targets = device::upload_array(host->graph.columns);
    const auto work = device::allocate_array<std::int32_t>(4 * n);
    const device::Vector sums(n);
    const auto queue = [=](const Launch& launch, int step) {
      const Search graph{n, offsets.get(), targets.get(), work.get(), work.get() + n, work.get() + 3 * n, sums.data()};
      search(launch, graph, step, host->depths[step], step == 0);
    };
    return Job{queue, sums.data(), n, [=](const auto& run) {
                 run(steps);
                 return compare(sums.download(), host->sums);
               }};
  };
  return {"bfs", {1, 0.25, 0.125}, steps, 0, host->bytes, make};
}

}  // namespace sparsemark::detail::coschedule
