#include <algorithm>
#include <numeric>
#include <random>

#include "matrices/describe.hpp"
#include "matrices/generate/random.hpp"
#include "matrices/mesh/block_plan.hpp"
#include "matrices/mesh/colours.hpp"
#include "matrices/mesh/partition.hpp"
#include "tests/matrices/helpers.hpp"

namespace sparsemark::detail {
namespace {

/// Up to `faces` faces, each within `reach` cells of its owner. In a ring, the first cells follow the last.
HostMesh random_mesh(int cells, int faces, int reach, int seed, bool ring = true) {
  return mesh_of(pattern_by_draws({0, cells}, cells, faces, seed, [&](std::int64_t, Random random, auto emit) {
    const int owner = random.below(cells);
    const int further = owner + random.below(reach);
    const int neighbour = ring ? further % cells : std::min(further, cells - 1);
    emit(owner, neighbour);
    emit(neighbour, owner);
  }));
}

/// Every face is cell 0's.
HostMesh star(int faces) {
  return mesh_of(pattern_by_draws({0, faces + 1}, faces + 1, faces, 0, [](std::int64_t i, const Random&, auto emit) {
    emit(0, i + 1);
    emit(i + 1, 0);
  }));
}

bool has_each_face_once(Labels order, const HostMesh& mesh) {
  Labels all(mesh.faces());
  std::iota(all.begin(), all.end(), 0);
  std::sort(order.begin(), order.end());
  return order == all;
}

/// Reads the plan as the kernel does.
void check_plan(const HostMesh& mesh, const BlockPlan& plan) {
  ASSERT_TRUE(has_each_face_once(plan.order, mesh));
  const auto is_kept = [&](int face) {
    const int k = mesh.neighbour[face] / plan.block_size - mesh.owner[face] / plan.block_size;
    return std::count(plan.kept.begin(), plan.kept.end(), k) == 1;
  };
  ASSERT_LT(plan.phases(), 2 * plan.kept.size());
  ASSERT_EQ(plan.phase_start.back(), plan.blocks());
  int next = 0;
  for (int phase = 0; phase < plan.phases(); ++phase) {
    std::vector<int> stagings(mesh.cells);
    for (std::size_t block = plan.phase_start[phase]; block < plan.phase_start[phase + 1] + 0U; ++block) {
      std::vector<int> staged;
      for (const std::size_t run : {4 * block, 4 * block + 2}) {
        ASSERT_LE(plan.spans[run + 1], plan.block_size);
        for (int i = 0; i < plan.spans[run + 1]; ++i) staged.push_back(plan.spans[run] + i);
      }
      for (const int cell : staged) ASSERT_EQ(++stagings.at(cell), 1) << "two blocks of a phase share a cell";
      for (; next < plan.block_start[block + 1]; ++next) {
        ASSERT_TRUE(is_kept(plan.order[next]));
        ASSERT_EQ(staged.at(plan.places[next] & 0xffff), mesh.owner[plan.order[next]]);
        ASSERT_EQ(staged.at(plan.places[next] >> 16), mesh.neighbour[plan.order[next]]);
      }
    }
    ASSERT_TRUE(phase > 0 || stagings == std::vector<int>(mesh.cells, 1)) << "the first phase starts every cell";
  }
  ASSERT_EQ(next + plan.rest_owner.size(), mesh.faces());
  std::set<int> touched;
  for (std::size_t i = 0; i < plan.rest_owner.size(); ++i, ++next) {
    ASSERT_FALSE(is_kept(plan.order[next]));
    ASSERT_EQ(plan.rest_owner[i], mesh.owner[plan.order[next]]);
    ASSERT_EQ(plan.rest_neighbour[i], mesh.neighbour[plan.order[next]]);
    touched.insert({plan.rest_owner[i], plan.rest_neighbour[i]});
  }
  ASSERT_EQ(plan.rest_cells, Labels(touched.begin(), touched.end()));
}

TEST(BlockPlan, RunsEachFaceOnceAndKeepsAPhasesBlocksApart) {
  std::mt19937 random(7);
  for (int seed = 0; seed < 200; ++seed) {
    const int cells = 1 + random() % 1500;
    const int reach = 1 + random() % (seed % 2 == 0 ? cells : 150);
    const HostMesh mesh = random_mesh(cells, random() % (6 * cells), reach, seed);
    const int size = 1 + random() % 128;
    const auto faces = faces_by_diagonal(mesh, size);
    SCOPED_TRACE(seed);
    ASSERT_NO_FATAL_FAILURE(check_plan(mesh, plan_blocks(mesh, size, dense_diagonals(faces))));
    ASSERT_NO_FATAL_FAILURE(check_plan(mesh, plan_blocks(mesh, size, first_diagonals(faces, 1 + random() % 100))));
  }
}

TEST(BlockPlan, TakesTheLargestBlocksAndAnEmptyMesh) {
  const HostMesh mesh = star(2 * max_block_size);
  check_plan(mesh, plan_blocks(mesh, max_block_size, {0, 1}));
  const HostMesh full = random_mesh(2 * max_block_size, 200'000, 2 * max_block_size, 1);
  check_plan(full, plan_blocks(full, max_block_size, {0, 1}));
  check_plan({}, plan_blocks({}, 64, dense_diagonals(faces_by_diagonal({}, 64))));
}

TEST(Diagonals, AreKeptByTheirDensity) {
  // 1,000 faces in 50 blocks' worth of triangle are 20 a block.
  EXPECT_EQ(dense_diagonals({100, 500, 190, 0, 160, 20, 0, 0, 0, 30}), (std::vector<int>{0, 1, 4, 9}));
  EXPECT_EQ(faces_by_diagonal(star(9), 4), (std::vector<std::int64_t>{3, 4, 2}));
  EXPECT_EQ(first_diagonals({3, 0, 2}, 100), (std::vector<int>{0, 1, 2}));
  EXPECT_LE(dense_diagonals(faces_by_diagonal(random_mesh(20'000, 100'000, 20'000, 1), 256)).size(), 3U);
}

TEST(Diagonals, TheBlockSizeFollowsScratchBalanceAndDensity) {
  const auto size = [](int cells, int faces, std::int64_t scratch, int teams) {
    HostMesh mesh;
    mesh.cells = cells;
    mesh.owned_start = {faces};
    return choose_block_size(mesh, scratch, teams);
  };
  EXPECT_EQ(size(1 << 24, 1 << 25, 65 << 10, 64), 2048);
  EXPECT_EQ(size(1 << 24, 1 << 25, 1 << 30, 1), max_block_size);
  EXPECT_EQ(size(1 << 20, 1 << 21, 1 << 20, 16), 8192);
  EXPECT_EQ(size(1 << 12, 1 << 13, 1 << 20, 16), 1024);
  EXPECT_EQ(size(1 << 12, 1 << 15, 1 << 20, 16), 256);
}

/// Reads the plan as the two launches do. Each face must add once to each end, and no cell has two writers in a launch.
void check_partition(const HostMesh& mesh, const MeshPartition& plan) {
  std::vector<int> additions(mesh.faces());
  std::vector<int> tail_writer(mesh.cells, -1);
  for (int part = 0; part + 1 < static_cast<int>(plan.cell_start.size()); ++part) {
    const auto own = [&](int cell) { return cell >= plan.cell_start[part] && cell < plan.cell_start[part + 1]; };
    const int tail_start = plan.face_start[part + 1] - plan.tail;
    ASSERT_GE(tail_start, plan.face_start[part]);
    for (int face = plan.face_start[part]; face < plan.face_start[part + 1]; ++face) {
      ASSERT_TRUE(own(mesh.owner[face]));
      if (face >= tail_start || own(mesh.neighbour[face])) ++additions[face];
      if (face < tail_start) continue;
      for (const int cell : {mesh.owner[face], mesh.neighbour[face]}) {
        ASSERT_TRUE(tail_writer[cell] == -1 || tail_writer[cell] == part);
        tail_writer[cell] = part;
      }
    }
    for (int k = plan.cut_start[part]; k < plan.cut_start[part + 1]; ++k) {
      ASSERT_TRUE(own(mesh.neighbour[plan.cut_faces[k]]));
      ++additions[plan.cut_faces[k]];
    }
  }
  EXPECT_EQ(additions, std::vector<int>(mesh.faces(), 1));
}

TEST(MeshPartition, RunsEachFaceOnceAndKeepsTheTailsApart) {
  std::mt19937 random(11);
  int with_tails = 0;
  int with_cuts = 0;
  for (int seed = 0; seed < 400; ++seed) {
    const int cells = 2 + random() % 600;
    const int reach = 2 + random() % 40;
    const HostMesh mesh = random_mesh(cells, random() % (4 * cells), reach, seed, false);
    const MeshPartition plan = partition_mesh(mesh, 1 + random() % 12);
    SCOPED_TRACE(seed);
    ASSERT_NO_FATAL_FAILURE(check_partition(mesh, plan));
    with_tails += plan.tail > 0 ? 1 : 0;
    with_cuts += plan.cut_faces.empty() ? 0 : 1;
  }
  EXPECT_GT(with_tails, 100);
  EXPECT_GT(with_cuts, 100);
}

TEST(FaceColours, NeverShareACell) {
  for (const HostMesh& mesh : {random_mesh(3000, 20'000, 50, 1), random_mesh(150, 9000, 150, 2), star(200), star(0)}) {
    const FaceColours colours = colour_faces(mesh);
    ASSERT_TRUE(has_each_face_once(colours.order, mesh));
    ASSERT_EQ(colours.colour_start.back(), mesh.faces());
    for (std::size_t colour = 1; colour < colours.colour_start.size(); ++colour) {
      std::set<int> cells;
      for (int i = colours.colour_start[colour - 1]; i < colours.colour_start[colour]; ++i) {
        ASSERT_TRUE(cells.insert(mesh.owner[colours.order[i]]).second);
        ASSERT_TRUE(cells.insert(mesh.neighbour[colours.order[i]]).second);
      }
    }
  }
  EXPECT_EQ(colour_faces(star(max_colours)).colour_start.size(), max_colours + 1U);
  EXPECT_HOLDS(error_of([] { colour_faces(star(max_colours + 1)); }), "unsupported its faces need more than 1024");
}

TEST(Mesh, LduFormLeadsBackToItsMatrix) {
  const HostMatrix a = load_matrix("mesh:cells=3000,numbering=scattered,values=unsymmetric");
  const Entries entries = entries_of(a);
  const HostMesh mesh = mesh_of(a);
  LduValues values;
  for (int cell = 0; cell < mesh.cells; ++cell) values.diagonal.push_back(entries.at({cell, cell}));
  for (int face = 0; face < mesh.faces(); ++face) {
    values.upper.push_back(entries.at({mesh.owner[face], mesh.neighbour[face]}));
    values.lower.push_back(entries.at({mesh.neighbour[face], mesh.owner[face]}));
  }
  EXPECT_EQ(fingerprint(matrix_of(mesh, values)), fingerprint(a));
}

TEST(Mesh, NeedsASymmetricPattern) {
  EXPECT_HOLDS(error_of([] { mesh_of(from_text(general("3 3 1\n3 2 1\n"))); }), "an entry (3, 2) and no (2, 3)");
  EXPECT_HOLDS(error_of([] { mesh_of(from_text(general("2 3 0\n"))); }), "unsupported a mesh needs a square matrix");
}

TEST(Mesh, TheGeneratedOneIsUnstructuredAndTheSameOnAnyThreads) {
  for (const int neighbours : {6, 14}) {
    const std::string spec = "mesh:cells=27000,neighbours=" + std::to_string(neighbours);
    const HostMatrix a = load_on_threads(spec, 3);
    EXPECT_EQ(fingerprint(a), fingerprint(load_on_threads(spec, 1)));
    EXPECT_NEAR(2.0 * mesh_of(a).faces() / a.rows, neighbours, 0.1 * neighbours);
    std::set<std::vector<int>> stencils;
    for (int row = 0; row < a.rows; ++row) {
      std::vector<int> stencil;
      for (auto k = a.offsets[row]; k < a.offsets[row + 1]; ++k) stencil.push_back(a.columns[k] - row);
      stencils.insert(stencil);
    }
    EXPECT_GT(stencils.size(), a.rows / 2U);
  }
}

}  // namespace
}  // namespace sparsemark::detail
