#pragma once
// A pass over a matrix's rows in which neighbouring GPU threads read neighbouring entries.

#include "kernels/spmv/csr_vector.hpp"

namespace sparsemark::detail {

/// One thread's part in a row: the entries from `begin + lanes.own` to `end`, at steps of `lanes.count()`.
template <class Space>
struct RowPart {
  std::int64_t row;
  std::int64_t begin;
  std::int64_t end;
  LaneRun<Space> lanes;
};

template <class Matrix, class Body>
struct ForEachRow {
  using Space = typename Matrix::Space;

  CsrArrays<Matrix> a;
  int lane_bits;
  Body body;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item) const {
    const std::int64_t row = Shape<Space>::gpu ? item >> lane_bits : item;
    body(RowPart<Space>{row, a.begin(row), a.end(row), {item, lane_bits}});
  }
};

/// Runs `body(part)` in each of the lanes that share each row.
template <class Space, class Matrix, class Body>
void for_each_row(const Space& space, std::string_view label, const Matrix& a, const Body& body) {
  const int lane_bits = lane_bits_for(a.rows, a.entries(), 0, space.concurrency(), Shape<Space>::max_lanes);
  for_each(space, label, a.rows << lane_bits, ForEachRow<Matrix, Body>{CsrArrays<Matrix>(a), lane_bits, body});
}

}  // namespace sparsemark::detail
