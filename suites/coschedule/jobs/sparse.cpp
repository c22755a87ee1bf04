// The jobs on a sparse matrix. A program would ask the device after each level or iteration whether to go on. A job
// must not wait, so it queues just as many as a run before the pool has shown it to need.

#include <fmt/format.h>

#include <mutex>

#include "matrices/spec.hpp"
#include "matrices/support/parallel.hpp"
#include "operations/cg/verify.hpp"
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

constexpr double cg_tolerance = 1e-8;
constexpr int iterations_a_step = 8;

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

/// One solve of a 5-point system, to a relative residual of 1e-8.
JobKind cg_job(const Sizes& sizes) {
  const auto a =
      std::make_shared<const HostMatrix>(load_matrix(fmt::format("stencil:points=5,n={},shift=1e-4", sizes.cg_side)));
  const auto solver_for = [a](const device::Vector& x) {
    return make_cg(device::Matrix(*a), device::Vector(random_vector(a->rows, 1)), x, cg_tolerance);
  };

  const CgCalls trial = solver_for(device::Vector(a->rows));
  trial.start({*whole_device()});
  for (std::int64_t i = 0; trial.iterations() < 0; ++i) {
    if (i > 2 * a->rows) throw std::runtime_error("the cg job does not converge");
    trial.iterate({*whole_device()});
  }
  const std::int64_t iterations = std::max<std::int64_t>(1, trial.iterations());
  const int steps = static_cast<int>(ceil_divide(iterations, iterations_a_step));

  const auto make = [=] {
    const device::Vector x(a->rows);
    const auto queue = [=, cg = solver_for(x)](const Launch& launch, int step) {
      if (step == 0) cg.start(launch);
      for (int i = step * iterations_a_step; i < iterations && i < (step + 1) * iterations_a_step; ++i)
        cg.iterate(launch);
    };
    return Job{queue, x.data(), x.size(), [=](const auto& run) {
                 run(steps);
                 const double residual = relative_residual(*a, random_vector(a->rows, 1), x.download());
                 if (meets_tolerance(residual, cg_tolerance))
                   return Verdict{std::min(1.0, residual / cg_tolerance), ""};
                 return Verdict{0, fmt::format("the residual is {:.1e}", residual)};
               }};
  };
  // Beside the product, ten values a row and ten flops.
  return {"cg",
          {1, 0.125, 0.0625},
          steps,
          iterations * (2.0 * a->entries() + 10.0 * a->rows),
          iterations * (device::product_bytes(*a) + 80.0 * a->rows),
          make};
}

}  // namespace sparsemark::detail::coschedule
