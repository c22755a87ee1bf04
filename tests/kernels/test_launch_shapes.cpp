// Holds each kind of launch against the limits of GPUs that are not here. It only reads the kernels' constants, so the
// host's space can pose as a GPU's. For that reason it is a program of its own.

#include <gtest/gtest.h>

#include "kernels/portability/traits.hpp"

using Gpu = Kokkos::SPARSEMARK_SPACE;
template <>
inline constexpr bool sparsemark::detail::on_gpu<Gpu> = true;

#include "kernels/dense/baselines.hpp"
#include "kernels/dense/transpose.hpp"
#include "kernels/dense/tuned.hpp"
#include "kernels/spmv/csr_merge.hpp"

namespace sparsemark::detail {
namespace {

/// From NVIDIA's table of compute capabilities and ROCm's GPU specifications.
struct Card {
  const char* name;
  GpuTarget target;
  int threads;           ///< resident on a multiprocessor or compute unit
  int scratch_kib;       ///< there
  int team_scratch_kib;  ///< that a team gets without asking for more
  int waves = 0;         ///< AMD's: on an execution unit
};

constexpr Card cards[] = {
    {"sm_70", nvidia_target(700), 2048, 96, 48},    {"sm_75", nvidia_target(750), 1024, 64, 48},
    {"sm_80", nvidia_target(800), 2048, 164, 48},   {"sm_86", nvidia_target(860), 1536, 100, 48},
    {"sm_89", nvidia_target(890), 1536, 100, 48},   {"sm_90", nvidia_target(900), 2048, 228, 48},
    {"sm_100", nvidia_target(1000), 2048, 228, 48}, {"sm_120", nvidia_target(1200), 1536, 100, 48},
    {"gfx90a", amd_target, 2048, 64, 64, 8},        {"gfx942", amd_target, 2048, 64, 64, 8},
    {"gfx1100", amd_target, 2048, 64, 64, 16}};

struct Launch {
  std::string name;
  int team_size;
  int resident_teams;
  int scratch_bytes;
};

template <class Kernel>
Launch shape_of(const char* name) {
  return {name, Kernel::team_size, Kernel::resident_teams, Kernel::scratch_bytes};
}

std::vector<Launch> launches() {
  constexpr int team = Shape<Gpu>::team_size;
  constexpr int resident = Shape<Gpu>::resident_teams;
  std::vector<Launch> all{{"csr-merge", team, resident, MergeTile<CsrMatrix<Gpu, double>>::scratch_bytes},
                          {"mesh blocks", team, resident, Shape<Gpu>::block_scratch_bytes},
                          shape_of<TransposeTiles<Gpu, double>>("transpose"),
                          shape_of<TiledGemm<Gpu, double, 16>>("tiles of 16"),
                          shape_of<TiledGemm<Gpu, double, 32>>("tiles of 32"),
                          shape_of<BlockedGemm<Gpu, Blockings<Gpu, double>::Large>>("large blocks"),
                          shape_of<BlockedGemm<Gpu, Blockings<Gpu, double>::Small>>("small blocks"),
                          shape_of<BlockedGemm<Gpu, Blockings<Gpu, float>::Large>>("large float blocks"),
                          shape_of<BlockedGemm<Gpu, Blockings<Gpu, float>::Small>>("small float blocks")};
  // All other kernels have teams of one size, and at most a tile of values for each lane group in scratch.
  for (int teams = 1; teams <= 8; ++teams) all.push_back({std::to_string(teams) + " teams", team, teams, 8 * 8 * team});
  return all;
}

/// What the compiler and Kokkos require of a launch that was compiled for one card and runs on another.
void expect_to_fit(const Launch& launch, const Card& compiled_for, const Card& card) {
  SCOPED_TRACE(launch.name + " for " + compiled_for.name + " on " + card.name);
  const Bounds bounds = launch_bounds(compiled_for.target, launch.team_size, launch.resident_teams);
  const int most = static_cast<int>(bounds.most_threads);
  const int fewest = static_cast<int>(bounds.fewest_resident);
  // Kokkos adds a double for each thread, and the driver a kibibyte.
  const int scratch = launch.scratch_bytes + 8 * (launch.team_size + 2) + 1024;
  EXPECT_GE(most, launch.team_size);
  EXPECT_LE(most, 1024);
  EXPECT_LE(scratch, card.team_scratch_kib << 10);
  EXPECT_LE(fewest * scratch, card.scratch_kib << 10);
  if (card.waves > 0) {
    EXPECT_LE(fewest, card.waves);
  } else {
    EXPECT_LE(fewest * most, compiled_for.threads);
    EXPECT_LE(fewest * launch.team_size, card.threads);
  }
}

TEST(LaunchShapes, FitEveryCard) {
  for (const Launch& launch : launches()) {
    for (const Card& card : cards) expect_to_fit(launch, card, card);
  }
}

TEST(LaunchShapes, FitAnotherCardThatRunsTheSameCode) {
  for (const Launch& launch : launches()) {
    for (const Card& card : cards) {
      if (card.waves == 0) expect_to_fit(launch, cards[2], card);
    }
  }
}

TEST(LaunchShapes, LeaveRegistersForAllTheTeamsThatAreWantedAndFit) {
  for (const Card& card : cards) {
    EXPECT_EQ(card.target.resident_threads, card.threads) << card.name;
    for (const Launch& launch : launches()) {
      const Bounds bounds = launch_bounds(card.target, launch.team_size, launch.resident_teams);
      const unsigned wanted = std::min(launch.team_size * launch.resident_teams, card.waves > 0 ? 1024 : card.threads);
      EXPECT_EQ(bounds.most_threads * bounds.fewest_resident, wanted) << launch.name << " on " << card.name;
    }
  }
}

}  // namespace
}  // namespace sparsemark::detail
