#include "suites/coschedule/kernels/kernels.hpp"

#include "kernels/dense/tuned.hpp"
#include "suites/coschedule/kernels/arrays.hpp"
#include "suites/coschedule/kernels/clusters.hpp"
#include "suites/coschedule/kernels/search.hpp"
#include "suites/coschedule/kernels/small_cg.hpp"
#include "suites/coschedule/kernels/transport.hpp"

namespace sparsemark::detail::coschedule {

void fill_random(const Launch& launch, const device::Vector& values, std::uint64_t seed, double low, double scale) {
  for_each_sized(launch, "sparsemark::fill_random", values.size(), FillRandom{values.data(), seed, low, scale});
}

void add_digest(const Launch& launch, const void* words, std::int64_t count, std::uint64_t* digest) {
  for_each_sized(launch, "sparsemark::digest", divide_up(count, AddDigest::run) * AddDigest::lanes,
                 AddDigest{static_cast<const char*>(words), count, digest});
}

void add(const Launch& launch, const device::Vector& x, const device::Vector& y) {
  for_each_sized(launch, "sparsemark::axpby", At::items(y.size()), Add{{y.size(), {1, x.data(), 1, y.data()}}});
}

void diffuse(const Launch& launch, const Grid& grid, const double* from, double* to) {
  const std::int64_t items = grid.points() / Diffuse<true>::points;
  if (grid.y_bits > 0) return for_each_sized(launch, "sparsemark::diffuse_3d", items, Diffuse<true>{grid, from, to});
  for_each_sized(launch, "sparsemark::diffuse_2d", items, Diffuse<false>{grid, from, to});
}

void multiply(const Launch& launch, const Gemm<double>& gemm) {
  using Shapes = Blockings<Space, double>;
  using B = std::conditional_t<on_gpu<Space>, Shapes::Large, Shapes::Small>;
  const std::int64_t blocks_down = std::max<std::int64_t>(1, teams_in(launch) / divide_up(gemm.c.cols, B::cols));
  const std::int64_t panel_rows = launch.size < 1 ? blocks_down * B::rows : gemm.c.rows;
  for (std::int64_t row = 0; row < gemm.c.rows; row += panel_rows) {
    const std::int64_t rows = std::min(panel_rows, gemm.c.rows - row);
    const Gemm<double> panel{gemm.a.block(row, 0, rows, gemm.a.cols), gemm.b, gemm.c.block(row, 0, rows, gemm.c.cols)};
    if (row == 0) note_shape(launch, "sparsemark::gemm_tuned", blocks_in<B>(panel), B::resident_teams);
    gemm_blocked<B>(launch.instance.space, panel);
  }
}

void find_fluxes(const Launch& launch, const Transport& transport) {
  for_each_sized(launch, "sparsemark::flux_gather", round_up(transport.cells, Shape<Space>::max_lanes),
                 GatherFields<FluxOfField>{transport, 0, fields});
}

void gather_fluxes(const Launch& launch, const Transport& transport, int first, int count) {
  for_each_sized(launch, "sparsemark::integrate_gather", round_up(transport.cells, Shape<Space>::max_lanes),
                 GatherFields<Advance>{transport, first, count});
}

void search(const Launch& launch, const Search& graph, std::int32_t source, int depth, bool first) {
  const int threads = static_cast<int>(teams_in(launch)) * team_size;
  for_each_sized(launch, "sparsemark::bfs::begin", graph.vertices, BeginSearch{graph, source, depth});
  for (int level = 0; level < depth; ++level) {
    for_each_sized(launch, "sparsemark::bfs::expand", threads, ExpandFrontier{graph, level, threads});
  }
  for_each_sized(launch, "sparsemark::bfs::add_levels", graph.vertices, AddLevels{graph, first});
}

void empty_clusters(const Launch& launch, const Clustering& clustering) {
  for_each_sized(launch, "sparsemark::kmeans::empty", clustering.points, EmptyClusters{clustering});
}

void improve_clusters(const Launch& launch, const Clustering& clustering) {
  for_each_sized(launch, "sparsemark::kmeans::move", clustering.clusters, MoveCentre{clustering});
  for_each_sized(launch, "sparsemark::kmeans::assign", clustering.points / AssignPoints::points,
                 AssignPoints{clustering});
}

CgCalls make_cg(const device::Matrix& a, const device::Vector& b, const device::Vector& x, double tolerance,
                CgForm form) {
  const auto cg = std::make_shared<const SmallCg>(a, b, x, tolerance, form);
  return {[cg](const Launch& launch) { cg->start(launch); },
          [cg](const Launch& launch, std::int64_t count) { cg->iterate(launch, count); },
          [cg] { return cg->result(); }};
}

}  // namespace sparsemark::detail::coschedule
