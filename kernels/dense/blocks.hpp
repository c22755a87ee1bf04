#pragma once

#include <limits>
#include <stdexcept>
#include <string>

#include "kernels/launch/for_each.hpp"
#include "kernels/portability/simd.hpp"

namespace sparsemark::detail {

/// A launch that asks for more than the device has.
struct PastDeviceLimit : std::length_error {
  using std::length_error::length_error;
};

/// Runs `kernel(team)` once for each of so many blocks. The kernel states its `team_size`, its `resident_teams` and its
/// `scratch_bytes`. Throws PastDeviceLimit.
template <class Space, class Kernel>
void for_each_block_of(const Space& space, const std::string& label, std::int64_t blocks, const Kernel& kernel) {
  using Policy = Kokkos::TeamPolicy<Space, LaunchBoundsFor<Kernel::team_size, Kernel::resident_teams>>;
  const auto require = [&](std::int64_t needed, std::int64_t most, const char* what) {
    if (needed <= most) return;
    throw PastDeviceLimit(label + " needs " + std::to_string(needed) + what + ", and the device allows " +
                          std::to_string(most));
  };
  // Asked once, since the answers cost as much as a small launch.
  [[maybe_unused]] static const bool fits = [&] {
    const Policy one(space, 1, 1);
    require(Kernel::team_size, one.team_size_max(kernel, Kokkos::ParallelForTag()), " threads in a team");
    require(Kernel::scratch_bytes, one.scratch_size_max(scratch_level<Space>), " bytes of team scratch");
    return true;
  }();
  require(blocks, std::numeric_limits<int>::max(), " teams");
  if (blocks == 0) return;
  Policy policy(space, static_cast<int>(blocks), Kernel::team_size);
  policy.set_scratch_size(scratch_level<Space>, Kokkos::PerTeam(Kernel::scratch_bytes));
  launch_teams(label, policy, kernel);
}

/// The first row and column of a block, when blocks are numbered along the rows of a matrix of `cols` columns.
struct Corner {
  std::int64_t row;
  std::int64_t col;

  KOKKOS_FORCEINLINE_FUNCTION Corner(int block, std::int64_t cols, int block_rows, int block_cols) {
    const int across = static_cast<int>(divide_up(cols, block_cols));
    row = std::int64_t{block / across} * block_rows;
    col = std::int64_t{block % across} * block_cols;
  }
};

}  // namespace sparsemark::detail
