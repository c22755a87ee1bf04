#pragma once
// Finite-volume operators, each of which any strategy in this folder can run. Face arrays are in the strategy's order.
//
// An operator that `reads_cells` has cell values `x`. One that `writes_cells` sets y[cell] to `start(cell)` plus what
// the cell's faces give it through `to_owner` and `to_neighbour`. Any other stores `face_value` at each face.
// `owner_data` and `neighbour_data` name the face array that each end reads, so that a strategy can prefetch it, and
// `prefetch_start` asks for what `start` will read further on.

#include "kernels/portability/loads.hpp"
#include "kernels/views.hpp"

namespace sparsemark::detail {

/// flux = velocity · (x of the cell upwind). A positive velocity leaves the owner. 16 bytes a face and 8 a cell.
struct Flux {
  static constexpr const char* name = "flux";
  static constexpr bool reads_cells = true;
  static constexpr bool writes_cells = false;

  const double* velocity;
  const double* x;
  double* flux;
  bool past_cache = false;  ///< whether `flux` is too large for a CPU to keep

  KOKKOS_FORCEINLINE_FUNCTION double face_value(int face, double x_owner, double x_neighbour) const {
    // A choice between the two would be a branch that a CPU cannot predict.
    const double outward = 0.5 * (velocity[face] + fabs(velocity[face]));
    return outward * x_owner + (velocity[face] - outward) * x_neighbour;
  }
  KOKKOS_FORCEINLINE_FUNCTION void store(int face, double value) const {
    if (past_cache) return write_past_cache(flux + face, value);
    flux[face] = value;
  }
  KOKKOS_FORCEINLINE_FUNCTION const double* owner_data() const { return velocity; }
  KOKKOS_FORCEINLINE_FUNCTION const double* neighbour_data() const { return velocity; }
};

/// y = the flux out of each cell. 8 bytes a face and 8 a cell.
struct Integrate {
  static constexpr const char* name = "integrate";
  static constexpr bool reads_cells = false;
  static constexpr bool writes_cells = true;

  const double* flux;
  double* y;

  KOKKOS_FORCEINLINE_FUNCTION double start(std::int64_t /*cell*/) const { return 0; }
  KOKKOS_FORCEINLINE_FUNCTION double to_owner(int face, double /*x_neighbour*/) const { return flux[face]; }
  KOKKOS_FORCEINLINE_FUNCTION double to_neighbour(int face, double /*x_owner*/) const { return -flux[face]; }
  KOKKOS_FORCEINLINE_FUNCTION const double* owner_data() const { return flux; }
  KOKKOS_FORCEINLINE_FUNCTION const double* neighbour_data() const { return flux; }
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_start(int /*cell*/) const {}
};

/// y = Ax for a matrix in LDU form. 16 bytes a face and 24 a cell.
struct LduSpmv {
  static constexpr const char* name = "ldu_spmv";
  static constexpr bool reads_cells = true;
  static constexpr bool writes_cells = true;

  const double* diagonal;
  const double* upper;
  const double* lower;
  const double* x;
  double* y;

  KOKKOS_FORCEINLINE_FUNCTION double start(std::int64_t cell) const { return diagonal[cell] * x[cell]; }
  KOKKOS_FORCEINLINE_FUNCTION double to_owner(int face, double x_neighbour) const { return upper[face] * x_neighbour; }
  KOKKOS_FORCEINLINE_FUNCTION double to_neighbour(int face, double x_owner) const { return lower[face] * x_owner; }
  KOKKOS_FORCEINLINE_FUNCTION const double* owner_data() const { return upper; }
  KOKKOS_FORCEINLINE_FUNCTION const double* neighbour_data() const { return lower; }
  KOKKOS_FORCEINLINE_FUNCTION void prefetch_start(int cell) const {
    prefetch_stream(diagonal + cell);
    prefetch_stream(x + cell);
  }
};

/// x[cell], or 0 with no load if the operator reads no cells.
template <class Operator>
KOKKOS_FORCEINLINE_FUNCTION double cell_value([[maybe_unused]] const Operator& op, [[maybe_unused]] std::int64_t cell) {
  double value = 0;
  if constexpr (Operator::reads_cells) value = op.x[cell];
  return value;
}

template <class Operator>
std::string kernel_label(const char* strategy) {
  return std::string("sparsemark::") + Operator::name + "_" + strategy;
}

}  // namespace sparsemark::detail
