#pragma once

#include "matrices/mesh/mesh.hpp"

namespace sparsemark::detail {

/// Ranges of cells that own about as many faces each. A face is cut if its neighbour is in a later range. On a narrow
/// band those all lie in the parts' tails, of which no two touch the same cell. Otherwise they are listed.
struct MeshPartition {
  Labels cell_start;  ///< parts + 1 of them, like the next two
  Labels face_start;
  Labels cut_start;
  Labels cut_faces;  ///< by part, the faces that have only their neighbour in it; none if there are tails
  int tail = 0;      ///< how many of each part's last faces are its tail. One length keeps the threads in step.
  std::int64_t cut_count = 0;
  /// For each run of `faces_per_step` faces, one past the last cell that any face up to its end touches.
  Labels reach;
  int faces_per_step = 1024;
};

MeshPartition partition_mesh(const HostMesh& mesh, int parts);

}  // namespace sparsemark::detail
