#include "matrices/mesh/partition.hpp"

#include <numeric>

#include "matrices/support/parallel.hpp"

namespace sparsemark::detail {
namespace {

/// The shortest tail that holds every part's cut faces, or 0 if two such tails would touch the same cells.
int tail_length(const HostMesh& mesh, const MeshPartition& plan, const std::vector<Labels>& cuts) {
  const auto parts = cuts.size();
  int tail = 0;
  for (std::size_t part = 1; part < parts; ++part) {
    if (!cuts[part].empty()) tail = std::max(tail, plan.face_start[part] - cuts[part].front());
  }
  if (tail == 0) return 0;
  for (std::size_t part = 0; part < parts; ++part) {
    const int first = plan.face_start[part + 1] - tail;
    if (first < plan.face_start[part]) return 0;
    const auto reaches_tail = [&](std::int32_t face) { return mesh.neighbour[face] >= mesh.owner[first]; };
    if (std::any_of(cuts[part].begin(), cuts[part].end(), reaches_tail)) return 0;
  }
  return tail;
}

}  // namespace

MeshPartition partition_mesh(const HostMesh& mesh, int parts) {
  MeshPartition plan;
  const Labels& starts = mesh.owned_start;
  for (std::int64_t part = 0; part <= parts; ++part) {
    const auto cell = std::lower_bound(starts.begin(), starts.end(), mesh.faces() * part / parts) - starts.begin();
    plan.cell_start.push_back(part == parts ? mesh.cells : cell);
    plan.face_start.push_back(starts[plan.cell_start.back()]);
  }

  std::vector<Labels> cuts(parts);
  for_each_task(parts, [&](std::int64_t part) {
    const auto begin = mesh.incoming_face.begin();
    std::copy_if(begin + mesh.incoming_start[plan.cell_start[part]],
                 begin + mesh.incoming_start[plan.cell_start[part + 1]], std::back_inserter(cuts[part]),
                 [&](std::int32_t face) { return face < plan.face_start[part]; });
    std::sort(cuts[part].begin(), cuts[part].end());
  });
  plan.tail = tail_length(mesh, plan, cuts);
  plan.cut_start.push_back(0);
  for (const Labels& cut : cuts) {
    plan.cut_count += static_cast<std::int64_t>(cut.size());
    if (plan.tail == 0) plan.cut_faces.insert(plan.cut_faces.end(), cut.begin(), cut.end());
    plan.cut_start.push_back(static_cast<std::int32_t>(plan.cut_faces.size()));
  }

  plan.reach.resize(ceil_divide(mesh.faces(), plan.faces_per_step));
  for_each_index(plan.reach.size(), [&](std::int64_t step) {
    const auto end = std::min<std::int64_t>((step + 1) * plan.faces_per_step, mesh.faces());
    plan.reach[step] = 1 + *std::max_element(&mesh.neighbour[step * plan.faces_per_step], mesh.neighbour.data() + end);
  });
  std::partial_sum(plan.reach.begin(), plan.reach.end(), plan.reach.begin(),
                   [](int a, int b) { return std::max(a, b); });
  return plan;
}

}  // namespace sparsemark::detail
