#include "suites/mesh/strategies.hpp"

#include <fmt/format.h>

#include "harness/machine.hpp"
#include "matrices/mesh/colours.hpp"
#include "matrices/mesh/mesh.hpp"
#include "matrices/support/parallel.hpp"

namespace sparsemark::detail {
namespace {

constexpr int fixed_block_size = 256;
constexpr int fixed_order = 100;

/// Owner and neighbour, whatever the operator.
std::array<double, 3> list_bytes(const HostMesh& mesh) {
  const double bytes = 8.0 * mesh.faces();
  return {bytes, bytes, bytes};
}

Strategy serial(const MeshInput& in) { return {serial_runner(in.mesh), list_bytes(in.mesh), {}, true}; }

Strategy atomic(const MeshInput& in) { return {atomic_runner(in.faces), list_bytes(in.mesh)}; }

Strategy scatter_view(const MeshInput& in) {
  const double bytes = 8.0 * in.mesh.faces();
  const double copies = device::backend() == "openmp" ? 8.0 * in.mesh.cells * concurrent_teams() : 0;
  return {scatter_view_runner(in.faces, in.y.data()), {bytes + copies, bytes + copies, bytes}};
}

Strategy edge_colour(const MeshInput& in) {
  FaceColours colours = colour_faces(in.mesh);
  const DeviceFaces faces(in.mesh.cells, gathered(in.mesh.owner, colours.order),
                          gathered(in.mesh.neighbour, colours.order));
  Strategy strategy{colour_runner(faces, colours.colour_start), list_bytes(in.mesh), std::move(colours.order)};
  const std::size_t count = colours.colour_start.size() - 1;
  strategy.plan = fmt::format("colours: {}", count);
  strategy.counters = {{"colours", count}};
  return strategy;
}

Strategy gather(const MeshInput& in) {
  const double list = 4.0 * in.mesh.faces();
  const double starts = 4.0 * (in.mesh.cells + 1.0);
  return {gather_runner(in.mesh, in.faces), {3 * list + 2 * starts, list + 2 * starts, list + starts}};
}

Strategy partition(const MeshInput& in) {
  const MeshPartition plan = partition_mesh(in.mesh, concurrent_teams());
  const double lists = 8.0 * in.mesh.faces();
  const double cuts = 4.0 * (plan.cut_faces.size() + plan.reach.size());
  Strategy strategy{partition_runner(in.faces, plan), {lists + cuts, lists + cuts, lists}};
  const double cut_share = static_cast<double>(plan.cut_count) / std::max(in.mesh.faces(), 1);
  strategy.plan = fmt::format("{:.1f}% of faces cut, {}", 100 * cut_share, plan.tail > 0 ? "in tails" : "run twice");
  strategy.counters = {{"cut_share", cut_share}};
  return strategy;
}

/// On a CPU, half of a core's L2.
std::int64_t default_scratch_bytes() {
  if (device::is_gpu()) return gpu_block_scratch_bytes();
  return usable_caches().empty() ? 64 << 10 : usable_caches().front().bytes / concurrent_teams() / 2;
}

enum class Ablation { none, fixed_block, first_diagonals };

Strategy diagonal_colour(const HostMesh& mesh, std::int64_t scratch_bytes, Ablation ablation) {
  if (scratch_bytes == 0) scratch_bytes = default_scratch_bytes();
  const int size =
      ablation == Ablation::fixed_block ? fixed_block_size : choose_block_size(mesh, scratch_bytes, concurrent_teams());
  const auto faces = faces_by_diagonal(mesh, size);
  BlockPlan plan = plan_blocks(
      mesh, size, ablation == Ablation::first_diagonals ? first_diagonals(faces, fixed_order) : dense_diagonals(faces));

  const auto rest = static_cast<double>(plan.rest_owner.size());
  const double lists = 4.0 * (plan.places.size() + plan.spans.size() + plan.block_start.size()) + 8 * rest;
  const double rest_sums = 12.0 * plan.rest_cells.size();
  Strategy strategy{block_runner(mesh.cells, plan), {lists + rest_sums, lists + rest_sums, lists}};
  double staged = 0;
  for (std::size_t i = 1; i < plan.spans.size(); i += 2) staged += plan.spans[i];
  const double rest_share = rest / std::max(mesh.faces(), 1);
  strategy.plan = fmt::format("block size {}, order {}, {:.1f}% of faces in the remainder", size, plan.kept.size(),
                              100 * rest_share);
  strategy.counters = {{"block_size", size},
                       {"order", plan.kept.size()},
                       {"phases", plan.phases()},
                       {"remainder_share", rest_share},
                       {"stagings_per_cell", staged / std::max(mesh.cells, 1)}};
  if (ablation == Ablation::none) strategy.picture = picture_of(mesh, plan);
  strategy.order = std::move(plan.order);
  return strategy;
}

}  // namespace

std::vector<StrategyMaker> mesh_strategies(std::int64_t scratch_bytes) {
  const auto diagonal = [=](Ablation ablation) {
    return [=](const MeshInput& in) { return diagonal_colour(in.mesh, scratch_bytes, ablation); };
  };
  std::vector<StrategyMaker> all{
      {"serial", "the loop over faces on one host core", serial},
      {"atomic", "that loop in parallel, with atomic additions", atomic},
      {"scatter-view", "that loop through Kokkos's ScatterView", scatter_view},
      {"edge-colour", "a launch for each colour of faces", edge_colour},
      {"gather", "cell by cell", gather},
      {"diagonal-colour", "blocks of faces staged in team scratch, diagonal by diagonal", diagonal(Ablation::none)},
      {"diagonal-fixed-block", "the same with a block size of 256", diagonal(Ablation::fixed_block)},
      {"diagonal-first-100", "the same with the first 100 diagonals", diagonal(Ablation::first_diagonals)}};
  if (!device::is_gpu()) all.push_back({"partition", "the serial loop on a range of cells for each thread", partition});
  return all;
}

Trace picture_of(const HostMesh& mesh, const BlockPlan& plan) {
  constexpr std::int64_t most_ranges = 64;
  const std::int64_t ranges = ceil_divide(mesh.cells, plan.block_size);
  const std::int64_t shown = std::min(ranges, most_ranges);
  const std::int64_t first = (ranges - shown) / 2;

  std::vector<int> faces(shown * shown);
  for_each_task(shown, [&](std::int64_t row) {
    const std::int64_t begin = (first + row) * plan.block_size;
    const std::int32_t end = mesh.owned_start[std::min<std::int64_t>(begin + plan.block_size, mesh.cells)];
    for (auto face = mesh.owned_start[begin]; face < end; ++face) {
      const std::int64_t column = mesh.neighbour[face] / plan.block_size - first;
      if (column < shown) ++faces[row * shown + column];
    }
  });

  std::vector<int> phases(faces.size());  // from 1, and 0 for the remainder
  for (int phase = 0; phase < plan.phases(); ++phase) {
    for (std::int64_t block = plan.phase_start[phase]; block < plan.phase_start[phase + 1]; ++block) {
      const std::int64_t row = plan.spans[4 * block] / plan.block_size - first;
      const std::int64_t column = phase == 0 ? row : plan.spans[4 * block + 2] / plan.block_size - first;
      if (row >= 0 && column < shown) phases[row * shown + column] = phase + 1;
    }
  }

  Trace picture;
  for (std::int64_t place = 0; place < shown * shown; ++place) {
    if (faces[place] == 0) continue;
    const std::pair<const char*, std::int64_t> fields[] = {{"block_row", first + place / shown},
                                                           {"block_column", first + place % shown},
                                                           {"block_faces", faces[place]},
                                                           {"block_phase", phases[place]}};
    for (const auto& [name, value] : fields) picture.series[name].push_back(static_cast<double>(value));
  }
  return picture;
}

}  // namespace sparsemark::detail
