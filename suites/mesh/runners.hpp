#pragma once
// The strategies of kernels/mesh, for code that compiles without Kokkos.

#include <functional>
#include <memory>

#include "harness/device/device.hpp"
#include "matrices/mesh/block_plan.hpp"
#include "matrices/mesh/partition.hpp"

namespace sparsemark::detail {

enum class MeshOperator { ldu_spmv, integrate, flux };

/// What the operators work on. `flux` takes `upper` for its velocity, and `integrate` takes `lower` for its flux.
struct MeshFields {
  const double* diagonal;
  const double* upper;
  const double* lower;
  const double* x;
  double* y;
  double* flux;
  bool past_cache;
};

/// Queues one operator, on face arrays in the strategy's order.
using MeshRunner = std::function<void(MeshOperator, const MeshFields&)>;

/// The two cells of each face, on the device.
struct DeviceFaces {
  DeviceFaces(std::int32_t cell_count, const Labels& owners, const Labels& neighbours)
      : cells(cell_count),
        faces(static_cast<std::int32_t>(owners.size())),
        owner(device::upload_array(owners)),
        neighbour(device::upload_array(neighbours)) {}

  std::int32_t cells;
  std::int32_t faces;
  std::shared_ptr<std::int32_t> owner;
  std::shared_ptr<std::int32_t> neighbour;
};

/// It runs on the host, on fields in host memory. The mesh must outlive it.
MeshRunner serial_runner(const HostMesh& mesh);
MeshRunner atomic_runner(const DeviceFaces& faces);
MeshRunner scatter_view_runner(const DeviceFaces& faces, double* y);
MeshRunner colour_runner(const DeviceFaces& by_colour, const std::vector<std::int32_t>& colour_start);
MeshRunner gather_runner(const HostMesh& mesh, const DeviceFaces& faces);
/// Empty on a GPU.
MeshRunner partition_runner(const DeviceFaces& faces, const MeshPartition& plan);
MeshRunner block_runner(std::int32_t cells, const BlockPlan& plan);

/// How many teams the device runs at once.
int concurrent_teams();
int gpu_block_scratch_bytes();

}  // namespace sparsemark::detail
