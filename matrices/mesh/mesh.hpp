#pragma once

#include <cstdint>

#include "matrices/host_matrix.hpp"
#include "matrices/support/parallel.hpp"

namespace sparsemark::detail {

using Labels = HostArray<std::int32_t>;

/// Cells and the faces between them, addressed as OpenFOAM does it. A face's owner is the lower of its two cells, and
/// the faces are in order of owner and then of neighbour.
struct HostMesh {
  std::int32_t cells = 0;
  Labels owner;
  Labels neighbour;

  Labels owned_start{0};     ///< cells + 1 of them: where each cell's faces begin
  Labels incoming_start{0};  ///< likewise, in the next two
  Labels incoming_face;      ///< the faces in order of neighbour
  Labels incoming_cell;      ///< and their owners

  std::int32_t faces() const { return owned_start.back(); }
};

/// Leaves room for a kernel to count a little past the last face in 32 bits.
constexpr std::int64_t max_faces = 2'000'000'000;

/// A face for each pair of entries (i, j) and (j, i). Values and the diagonal are not looked at. Throws
/// UnsupportedInput if the pattern is not symmetric, or has more than `max_faces` pairs.
HostMesh mesh_of(const HostMatrix& a);

/// A matrix in LDU form: `upper` is in the owner's row, and `lower` in the neighbour's.
struct LduValues {
  HostArray<double> diagonal;
  HostArray<double> upper;
  HostArray<double> lower;
};

HostMatrix matrix_of(const HostMesh& mesh, const LduValues& values);

/// values[face] for each of `faces`.
template <class T>
HostArray<T> gathered(const HostArray<T>& values, const Labels& faces) {
  HostArray<T> result(faces.size());
  for_each_index(faces.size(), [&](std::int64_t i) { result[i] = values[faces[i]]; });
  return result;
}

}  // namespace sparsemark::detail
