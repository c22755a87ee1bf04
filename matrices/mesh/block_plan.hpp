#pragma once
// The two choices of diagonal block colouring. The cells are cut into ranges of one size. A face whose owner is in
// range i and whose neighbour is in range j lies in block (i, j), on diagonal j − i.

#include "matrices/mesh/mesh.hpp"

namespace sparsemark::detail {

constexpr int block_unit = 64;
/// A block stages two ranges, with a value and a sum for each cell.
constexpr int scratch_bytes_per_cell = 32;
/// The cells of both ranges are numbered in 16 bits.
constexpr int max_block_size = 1 << 15;

/// The multiple of `block_unit` that gives each of `teams` eight ranges. It is raised until a range has the faces to
/// pay for a team's start, and is never more than the scratch holds.
int choose_block_size(const HostMesh& mesh, std::int64_t scratch_bytes, int teams);

/// The faces on each diagonal, from the main one to the corner.
std::vector<std::int64_t> faces_by_diagonal(const HostMesh& mesh, int block_size);

/// The main diagonal and, going outward, those that have a quarter more faces a block than the whole mesh. Without the
/// margin, chance would keep half of a scattered mesh's.
std::vector<int> dense_diagonals(const std::vector<std::int64_t>& faces);

/// The first `count`, whatever their density.
std::vector<int> first_diagonals(const std::vector<std::int64_t>& faces, int count);

/// A mesh's faces by block, in phases within which no two blocks touch the same cell. It serves every operator.
struct BlockPlan {
  int block_size = 0;
  std::vector<int> kept;  ///< the diagonals; their number is the order N

  /// The mesh's number for each face: the blocks' faces and then the remainder's.
  Labels order;
  /// Where each phase begins among the blocks, and where the last ends. The first has a block for every range, with
  /// faces or not. The others have only blocks with faces.
  std::vector<std::int32_t> phase_start{0};
  /// Likewise for the blocks among the faces.
  Labels block_start{0};
  /// Four for each block: the first cell and the count of a run that holds its owners, and of one that holds its
  /// neighbours. On the main diagonal the first is the whole range, and the second is empty.
  Labels spans;
  /// For each face in a block, its cells' places in those two runs laid end to end: the owner's in the low 16 bits.
  HostArray<std::uint32_t> places;

  Labels rest_owner;
  Labels rest_neighbour;
  Labels rest_cells;  ///< each cell that the remainder touches, once

  int blocks() const { return static_cast<int>(block_start.size()) - 1; }
  int phases() const { return static_cast<int>(phase_start.size()) - 1; }
};

/// `kept` ascends from 0, and `block_size` is at most `max_block_size`.
BlockPlan plan_blocks(const HostMesh& mesh, int block_size, const std::vector<int>& kept);

}  // namespace sparsemark::detail
