#pragma once
// Diagonal block colouring. A team takes a block of faces, stages their cells in its scratch, and writes the sums back
// once. The blocks of one launch touch different cells. matrices/mesh/block_plan.hpp describes the arrays.

#include <vector>

#include "kernels/mesh/face_loop.hpp"

namespace sparsemark::detail {

/// A face's cells as places in its block's scratch. 4 bytes a face.
struct BlockFaces {
  static constexpr bool streams_cells = false;

  const std::uint32_t* places = nullptr;

  KOKKOS_FORCEINLINE_FUNCTION FaceEnds ends(int face) const {
    return {static_cast<int>(places[face] & 0xffff), static_cast<int>(places[face] >> 16)};
  }
  /// Blocks lie end to end, so this reaches into the next before the team does.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch(int face) const { prefetch_stream(places + face); }
};

struct BlockArrays {
  int block_size = 0;
  const std::int32_t* block_start = nullptr;
  const std::int32_t* spans = nullptr;
  BlockFaces faces;

  int rest_start = 0;  ///< the remainder's first face
  FaceList rest;       ///< counted from there
  int rest_cell_count = 0;
  const std::int32_t* rest_cells = nullptr;
  double* rest_sums = nullptr;  ///< one for every cell; zero before and after each run
};

/// The remainder's list, under the faces' own numbers.
struct RestFaces {
  static constexpr bool streams_cells = false;

  FaceList list;
  int start;

  KOKKOS_FORCEINLINE_FUNCTION FaceEnds ends(int face) const { return list.ends(face - start); }
  KOKKOS_FORCEINLINE_FUNCTION void prefetch(int face) const { list.prefetch(face - start); }
};

/// A task for each block from `first_block` to `end_block`. Any further tasks share the remainder.
template <class Space, class Operator>
struct RunBlocks {
  static constexpr int team_size = Shape<Space>::team_size;
  /// A CPU's level 0 is limited to 32 KiB, but either level is just memory that stays in the core's cache.
  static constexpr int level = Shape<Space>::gpu ? 0 : 1;
  static constexpr int rest_per_task = 4096;
  /// The threads of a GPU's team add atomically within its scratch. A CPU's team is one thread.
  using Sums = std::conditional_t<team_size == 1, PlainSums, AtomicSums>;

  BlockArrays plan;
  Operator op;
  int first_block;
  int end_block;
  int tasks;
  /// A GPU hands out tasks itself. A CPU's teams count them off here: Schedule<Dynamic> in Kokkos 3.4 takes longer to
  /// hand out a small block than to run it.
  int* next_task;

  KOKKOS_FORCEINLINE_FUNCTION std::size_t scratch_bytes() const {
    return sizeof(double) * 2 * plan.block_size * (int{Operator::reads_cells} + int{Operator::writes_cells});
  }

  SPARSEMARK_KERNEL void operator()(const Team<Space>& team) const {
    auto* const scratch = static_cast<double*>(team.team_scratch(int{level}).get_shmem(scratch_bytes()));
    if constexpr (Shape<Space>::balances_itself) {
      run_task(team, team.league_rank(), scratch);
    } else {
      for (int task = 0; (task = Kokkos::atomic_fetch_add(next_task, 1)) < tasks;) run_task(team, task, scratch);
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void run_task(const Team<Space>& team, int task, double* x) const {
    const int block = first_block + task;
    const int thread = team.team_rank();
    if (block >= end_block) return run_rest(block - end_block, thread);

    double* const sums = Operator::reads_cells ? x + 2 * plan.block_size : x;
    const std::int32_t* const span = plan.spans + std::int64_t{4} * block;
    const int owners = span[1];
    stage(span[0], owners, thread, x, sums);
    stage(span[2], span[3], thread, x + owners, sums + owners);
    team.team_barrier();
    run_faces<Space>(
        op, plan.faces, plan.block_start[block], plan.block_start[block + 1], thread,
        [x](int place) { return Operator::reads_cells ? x[place] : 0.0; }, Sums{PlainSums{sums}});
    if constexpr (Operator::writes_cells) {
      team.team_barrier();
      write_back(span[0], owners, thread, sums);
      write_back(span[2], span[3], thread, sums + owners);
    }
  }

  /// The first phase has every cell once, so it sets y where the others add to it.
  KOKKOS_FORCEINLINE_FUNCTION bool starts_cells() const { return first_block == 0; }

  KOKKOS_FORCEINLINE_FUNCTION void stage(std::int64_t first, int count, int thread, [[maybe_unused]] double* x,
                                         [[maybe_unused]] double* sums) const {
    const Operator own = op;
    [[maybe_unused]] const bool starts = starts_cells();
    for (int i = thread; i < count; i += team_size) {
      if constexpr (Operator::reads_cells) x[i] = own.x[first + i];
      if constexpr (Operator::writes_cells) sums[i] = starts ? own.start(first + i) : 0;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void write_back(int first, int count, int thread, const double* sums) const {
    double* const y = op.y + first;
    const bool starts = starts_cells();
    for (int i = thread; i < count; i += team_size) y[i] = starts ? sums[i] : y[i] + sums[i];
  }

  KOKKOS_FORCEINLINE_FUNCTION void run_rest(int share, int thread) const {
    const int begin = share * rest_per_task;
    run_faces<Space>(op, RestFaces{plan.rest, plan.rest_start}, plan.rest_start + begin,
                     plan.rest_start + lesser(begin + rest_per_task, plan.rest.faces), thread, CellReader<Operator>{op},
                     AtomicSums{{plan.rest_sums}});
  }
};

struct JoinRest {
  const std::int32_t* cells;
  double* sums;
  double* y;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    const int cell = cells[i];
    y[cell] += sums[cell];
    sums[cell] = 0;
  }
};

/// A launch for each phase, of which the first also runs the remainder. An operator that writes no cells takes one.
template <class Space, class Operator>
void run_diagonal_colour(const Space& space, const BlockArrays& plan, const std::vector<std::int32_t>& phase_start,
                         const Operator& op) {
  using Run = RunBlocks<Space, Operator>;
  const auto launch = [&](int first_block, int end_block) {
    const int tasks = end_block - first_block + (first_block == 0 ? divide_up(plan.rest.faces, Run::rest_per_task) : 0);
    if (tasks == 0) return;
    int next_task = 0;
    const Run run{plan, op, first_block, end_block, tasks, &next_task};
    Teams<Space> teams(space, Shape<Space>::balances_itself ? tasks : space.concurrency(), Run::team_size);
    teams.set_scratch_size(Run::level, Kokkos::PerTeam(run.scratch_bytes()));
    launch_teams(kernel_label<Operator>("blocks"), teams, run);
    if (!Shape<Space>::balances_itself) space.fence();  // The counter ends here.
  };
  if constexpr (Operator::writes_cells) {
    for (std::size_t phase = 0; phase + 1 < phase_start.size(); ++phase) {
      launch(phase_start[phase], phase_start[phase + 1]);
    }
    for_each(space, kernel_label<Operator>("join"), even_split(space, plan.rest_cell_count),
             JoinRest{plan.rest_cells, plan.rest_sums, op.y});
  } else {
    launch(0, phase_start.back());
  }
}

}  // namespace sparsemark::detail
