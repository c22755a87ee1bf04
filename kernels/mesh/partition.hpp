#pragma once
// What ranks do under MPI, for a CPU's threads: each runs the serial loop on a range of cells, and writes no others.
// The faces between two ranges wait for a second launch or, where that would collide, are run by both.
// matrices/mesh/partition.hpp describes the arrays.

#include "kernels/mesh/face_loop.hpp"

namespace sparsemark::detail {

struct PartArrays {
  int parts = 0;
  const std::int32_t* cell_start = nullptr;
  const std::int32_t* face_start = nullptr;
  const std::int32_t* cut_start = nullptr;
  const std::int32_t* cut_faces = nullptr;
  const std::int32_t* reach = nullptr;
  int faces_per_step = 1;
  int tail = 0;
};

struct SumsBefore : PlainSums {
  int end;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int cell, double amount) const {
    if (cell < end) y[cell] += amount;
  }
};

template <class Space, class Operator>
struct RunPart {
  static_assert(Shape<Space>::team_size == 1, "a part is one thread's");

  FaceList list;
  PartArrays plan;
  Operator op;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t part) const {
    const int end_cell = plan.cell_start[part + 1];
    int started = plan.cell_start[part];
    // Just ahead of the faces, so that the cells are still in the cache when those add to them.
    const auto start_up_to = [&](int end) {
      for (; started < end; ++started) {
        if (started % doubles_per_line == 0) {
          op.prefetch_start(started);
          prefetch_stream(op.y + started);
        }
        op.y[started] = op.start(started);
      }
    };
    const int end_face = plan.face_start[part + 1] - plan.tail;
    for (int face = plan.face_start[part]; face < end_face;) {
      const int step = face / plan.faces_per_step;
      const int end = lesser((step + 1) * plan.faces_per_step, end_face);
      start_up_to(lesser(plan.reach[step], end_cell));
      if (plan.reach[step] <= end_cell) {
        run_faces<Space>(op, list, face, end, 0, CellReader<Operator>{op}, PlainSums{op.y});
      } else {
        run_faces<Space>(op, list, face, end, 0, CellReader<Operator>{op}, SumsBefore{{op.y}, end_cell});
      }
      face = end;
    }
    start_up_to(end_cell);

    for (int k = plan.cut_start[part]; k < plan.cut_start[part + 1]; ++k) {
      const int face = plan.cut_faces[k];
      const FaceEnds ends = list.ends(face);
      if (k % 4 == 0) {
        list.prefetch(face);
        prefetch_stream(op.neighbour_data() + face);
        prefetch_stream(op.y + ends.neighbour);
        CellReader<Operator>{op}.prefetch(ends.owner);
      }
      op.y[ends.neighbour] += op.to_neighbour(face, cell_value(op, ends.owner));
    }
  }
};

template <class Space, class Operator>
struct RunTail {
  FaceList list;
  PartArrays plan;
  Operator op;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t part) const {
    const int end = plan.face_start[part + 1];
    run_faces<Space>(op, list, end - plan.tail, end, 0, CellReader<Operator>{op}, PlainSums{op.y});
  }
};

/// The faces are in order of owner.
template <class Space, class Operator>
void run_partition(const Space& space, const FaceList& list, [[maybe_unused]] const PartArrays& plan,
                   const Operator& op) {
  if constexpr (Operator::writes_cells) {
    const Split parts = even_split(space, plan.parts);
    for_each(space, kernel_label<Operator>("partition"), parts, RunPart<Space, Operator>{list, plan, op});
    if (plan.tail == 0) return;
    for_each(space, kernel_label<Operator>("tails"), parts, RunTail<Space, Operator>{list, plan, op});
  } else {
    run_atomic(space, list, op);
  }
}

}  // namespace sparsemark::detail
