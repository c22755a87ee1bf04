#include "suites/mesh/runners.hpp"

#include "harness/device/space.hpp"
#include "kernels/mesh/diagonal_colour.hpp"
#include "kernels/mesh/gather.hpp"
#include "kernels/mesh/partition.hpp"
#include "kernels/mesh/scatter_view.hpp"

namespace sparsemark::detail {
namespace {

using device::Space;
using device::upload_array;

template <class Run>
MeshRunner for_any_operator(Run run) {
  return [run](MeshOperator which, const MeshFields& f) {
    if (which == MeshOperator::flux) return run(Flux{f.upper, f.x, f.flux, f.past_cache});
    if (which == MeshOperator::integrate) return run(Integrate{f.lower, f.y});
    run(LduSpmv{f.diagonal, f.upper, f.lower, f.x, f.y});
  };
}

FaceList list_of(const DeviceFaces& faces) {
  return {faces.cells, faces.faces, faces.owner.get(), faces.neighbour.get()};
}

/// Keeps what it uploads.
struct Uploads {
  template <class T>
  const T* operator()(const HostArray<T>& array) {
    return static_cast<const T*>(arrays.emplace_back(upload_array(array)).get());
  }

  std::vector<std::shared_ptr<void>> arrays;
};

template <class Side>
MeshRunner partition_on([[maybe_unused]] const DeviceFaces& faces, [[maybe_unused]] const MeshPartition& plan) {
  MeshRunner runner;
  if constexpr (!on_gpu<Side>) {
    Uploads upload;
    const PartArrays arrays{static_cast<int>(plan.cell_start.size()) - 1,
                            upload(plan.cell_start),
                            upload(plan.face_start),
                            upload(plan.cut_start),
                            upload(plan.cut_faces),
                            upload(plan.reach),
                            plan.faces_per_step,
                            plan.tail};
    runner = for_any_operator(
        [faces, arrays, upload](const auto& op) { run_partition(Side(), list_of(faces), arrays, op); });
  }
  return runner;
}

}  // namespace

MeshRunner serial_runner(const HostMesh& mesh) {
  const FaceList list{mesh.cells, mesh.faces(), mesh.owner.data(), mesh.neighbour.data()};
  return for_any_operator([list](const auto& op) { run_serial(list, op); });
}

MeshRunner atomic_runner(const DeviceFaces& faces) {
  return for_any_operator([faces](const auto& op) { run_atomic(Space(), list_of(faces), op); });
}

MeshRunner scatter_view_runner(const DeviceFaces& faces, double* y) {
  const auto scatter = std::make_shared<Scatter<Space>>(y, faces.cells);
  return for_any_operator([faces, scatter](const auto& op) { scatter->run(Space(), list_of(faces), op); });
}

MeshRunner colour_runner(const DeviceFaces& by_colour, const std::vector<std::int32_t>& colour_start) {
  return for_any_operator(
      [by_colour, colour_start](const auto& op) { run_colours(Space(), list_of(by_colour), colour_start, op); });
}

MeshRunner gather_runner(const HostMesh& mesh, const DeviceFaces& faces) {
  Uploads upload;
  const CellFaces lists{mesh.cells,
                        mesh.faces(),
                        upload(mesh.owned_start),
                        faces.neighbour.get(),
                        upload(mesh.incoming_start),
                        upload(mesh.incoming_face),
                        upload(mesh.incoming_cell)};
  upload.arrays.emplace_back(faces.neighbour);
  return for_any_operator([lists, upload](const auto& op) { run_gather(Space(), lists, op); });
}

MeshRunner partition_runner(const DeviceFaces& faces, const MeshPartition& plan) {
  return partition_on<Space>(faces, plan);
}

MeshRunner block_runner(std::int32_t cells, const BlockPlan& plan) {
  Uploads upload;
  const auto rest_sums = device::zeroed_array(plan.rest_cells.empty() ? 0 : cells, device::Memory::device);
  upload.arrays.emplace_back(rest_sums);
  const BlockArrays arrays{
      plan.block_size,
      upload(plan.block_start),
      upload(plan.spans),
      {upload(plan.places)},
      plan.block_start.back(),
      {cells, static_cast<std::int32_t>(plan.rest_owner.size()), upload(plan.rest_owner), upload(plan.rest_neighbour)},
      static_cast<int>(plan.rest_cells.size()),
      upload(plan.rest_cells),
      rest_sums.get()};
  return for_any_operator([arrays, upload, phases = plan.phase_start](const auto& op) {
    run_diagonal_colour(Space(), arrays, phases, op);
  });
}

int gpu_block_scratch_bytes() { return Shape<Space>::block_scratch_bytes; }
int concurrent_teams() { return Space().concurrency() / Shape<Space>::team_size; }

}  // namespace sparsemark::detail
