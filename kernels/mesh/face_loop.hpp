#pragma once
// The loop over faces, which strategies differ from only in where they find a face's cells and how they add to them.

#include "kernels/launch/for_each.hpp"
#include "kernels/mesh/operators.hpp"

namespace sparsemark::detail {

struct FaceEnds {
  int owner;
  int neighbour;
};

/// The two cells of each face. 8 bytes a face.
struct FaceList {
  static constexpr bool streams_cells = true;

  std::int32_t cells = 0;
  std::int32_t faces = 0;
  const std::int32_t* owner = nullptr;
  const std::int32_t* neighbour = nullptr;

  KOKKOS_FORCEINLINE_FUNCTION FaceEnds ends(int face) const { return {owner[face], neighbour[face]}; }
  KOKKOS_FORCEINLINE_FUNCTION void prefetch(int face) const {
    prefetch_stream(owner + face);
    prefetch_stream(neighbour + face);
  }
};

inline constexpr int doubles_per_line = 8;

/// Asks for what a CPU will need a few hundred faces on.
template <class Operator, class List, class Read, class Add>
KOKKOS_FORCEINLINE_FUNCTION void prefetch_faces(const Operator& op, const List& list, int face,
                                                [[maybe_unused]] const Read& x, [[maybe_unused]] const Add& add) {
  list.prefetch(face);
  prefetch_stream(op.owner_data() + face);
  prefetch_stream(op.neighbour_data() + face);
  // Owners and neighbours advance as two ragged fronts, which the processor's own prefetcher does not follow.
  if constexpr (List::streams_cells) {
    const FaceEnds front = list.ends(face);
    x.prefetch(front.owner);
    x.prefetch(front.neighbour);
    if constexpr (Operator::writes_cells) {
      add.prefetch(front.owner);
      add.prefetch(front.neighbour);
    }
  }
}

/// Runs `first`, which is below `end`, and any further faces of one step of a team. A GPU thread loads them all before
/// it writes for any, since a write would hold up the loads behind it.
template <class Space, class Operator, class List, class Read, class Add>
KOKKOS_FORCEINLINE_FUNCTION void run_step(const Operator& op, const List& list, int first, int end, const Read& x,
                                          [[maybe_unused]] const Add& add) {
  constexpr int steps = Shape<Space>::lane_steps_in_flight;
  constexpr int stride = Shape<Space>::team_size;
  FaceEnds ends[steps];
  double amounts[steps][2];
  SPARSEMARK_UNROLL
  for (int s = 0; s < steps; ++s) {
    const int face = s == 0 ? first : lesser(first + s * stride, end - 1);
    ends[s] = list.ends(face);
    if constexpr (Operator::writes_cells) {
      amounts[s][0] = op.to_owner(face, x(ends[s].neighbour));
      amounts[s][1] = op.to_neighbour(face, x(ends[s].owner));
    } else {
      amounts[s][0] = op.face_value(face, x(ends[s].owner), x(ends[s].neighbour));
    }
  }
  SPARSEMARK_UNROLL
  for (int s = 0; s < steps; ++s) {
    if (s > 0 && first + s * stride >= end) break;
    if constexpr (Operator::writes_cells) {
      add(ends[s].owner, amounts[s][0]);
      add(ends[s].neighbour, amounts[s][1]);
    } else {
      op.store(first + s * stride, amounts[s][0]);
    }
  }
}

/// One thread's part in a team's run of faces. `x(cell)` reads a cell that `list` names, and `add(cell, amount)` adds
/// to it. The first two arguments are copies, which no store can alias.
template <class Space, class Operator, class List, class Read, class Add>
KOKKOS_FORCEINLINE_FUNCTION void run_faces(const Operator op, const List list, int begin, int end, int thread,
                                           const Read& x, const Add& add) {
  constexpr int per_step = Shape<Space>::lane_steps_in_flight * Shape<Space>::team_size;
  int face = begin + thread;
  if constexpr (per_step == 1) {
    for (; face + doubles_per_line <= end; face += doubles_per_line) {
      prefetch_faces(op, list, face, x, add);
      SPARSEMARK_UNROLL
      for (int i = 0; i < doubles_per_line; ++i) run_step<Space>(op, list, face + i, end, x, add);
    }
  }
  for (; face < end; face += per_step) run_step<Space>(op, list, face, end, x, add);
  if constexpr (!Operator::writes_cells) finish_writes();
}

template <class Operator>
struct CellReader {
  Operator op;

  KOKKOS_FORCEINLINE_FUNCTION double operator()(int cell) const { return cell_value(op, cell); }
  KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] int cell) const {
    if constexpr (Operator::reads_cells) prefetch_stream(op.x + cell);
  }
};

/// For faces that share no cell with any that another thread is running. `access()` gives a thread its means to add.
struct PlainSums {
  double* y;

  KOKKOS_FORCEINLINE_FUNCTION PlainSums access() const { return *this; }
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int cell, double amount) const { y[cell] += amount; }
  KOKKOS_FORCEINLINE_FUNCTION void prefetch(int cell) const { prefetch_stream(y + cell); }
};

struct AtomicSums : PlainSums {
  KOKKOS_FORCEINLINE_FUNCTION AtomicSums access() const { return *this; }
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int cell, double amount) const { Kokkos::atomic_add(y + cell, amount); }
};

template <class Space, class Operator, class Sums>
struct FaceLoop {
  Operator op;
  FaceList list;
  Sums sums;
  int begin;
  int end;
  std::int64_t per_team;

  SPARSEMARK_KERNEL void operator()(const Team<Space>& team) const {
    const std::int64_t first = lesser<std::int64_t>(begin + team.league_rank() * per_team, end);
    run_faces<Space>(op, list, first, lesser<std::int64_t>(first + per_team, end), team.team_rank(),
                     CellReader<Operator>{op}, sums.access());
  }
};

/// Shares the faces from `begin` to `end` evenly among the teams.
template <class Space, class Operator, class Sums>
void for_faces(const Space& space, const char* strategy, const Operator& op, const FaceList& list, int begin, int end,
               const Sums& sums) {
  if (begin == end) return;
  constexpr int team_size = Shape<Space>::team_size;
  const Split split =
      even_split(space, end - begin, divide_up(end - begin, team_size * Shape<Space>::lane_steps_in_flight));
  launch_teams(kernel_label<Operator>(strategy), Teams<Space>(space, split.teams, team_size),
               FaceLoop<Space, Operator, Sums>{op, list, sums, begin, end, split.per_team});
}

template <class Operator>
struct StartCell {
  Operator op;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t cell) const { op.y[cell] = op.start(cell); }
};

/// Gives y its values before any face has added to it.
template <class Space, class Operator>
void start_cells(const Space& space, const Operator& op, std::int64_t cells) {
  for_each(space, kernel_label<Operator>("start"), even_split(space, cells), StartCell<Operator>{op});
}

/// The plain parallel loop, with atomic additions. An operator that writes no cells needs none.
template <class Space, class Operator>
void run_atomic(const Space& space, const FaceList& list, const Operator& op) {
  if constexpr (Operator::writes_cells) {
    start_cells(space, op, list.cells);
    for_faces(space, "atomic", op, list, 0, list.faces, AtomicSums{{op.y}});
  } else {
    for_faces(space, "faces", op, list, 0, list.faces, PlainSums{});
  }
}

/// A launch for each colour: a run of faces, up to the next of `colour_start`, of which no two share a cell.
template <class Space, class Operator, class Starts>
void run_colours(const Space& space, const FaceList& list, [[maybe_unused]] const Starts& colour_start,
                 const Operator& op) {
  if constexpr (Operator::writes_cells) {
    start_cells(space, op, list.cells);
    for (std::size_t colour = 0; colour + 1 < colour_start.size(); ++colour) {
      for_faces(space, "colour", op, list, colour_start[colour], colour_start[colour + 1], PlainSums{op.y});
    }
  } else {
    run_atomic(space, list, op);
  }
}

/// On the calling thread, with every array in host memory.
template <class Operator>
void run_serial(const FaceList& list, const Operator& op) {
  PlainSums sums{};
  if constexpr (Operator::writes_cells) {
    for (int cell = 0; cell < list.cells; ++cell) op.y[cell] = op.start(cell);
    sums.y = op.y;
  }
  run_faces<Kokkos::DefaultHostExecutionSpace>(op, list, 0, list.faces, 0, CellReader<Operator>{op}, sums);
}

}  // namespace sparsemark::detail
