#pragma once

#include <cmath>

#include "kernels/sparse/row_lanes.hpp"
#include "kernels/sparse/transpose.hpp"

namespace sparsemark::detail {

struct alignas(8) Unknown {
  /// Its element of what Â nearly annihilates: a constant, before the scaling.
  float smooth;
  /// Its place in its node, such as the direction of a displacement. Different ones are coarsened apart.
  std::int32_t component;
};

/// One level's matrix Â = SAS, in float. S is diagonal, and such that Â's eigenvalues are at most 1: it is the
/// l1 scaling (Baker et al., 2011) of A with a unit diagonal. So no smoother needs an estimate of them.
template <class Space>
struct ScaledLevel {
  OwnedCsr<Space, float> a;
  Array<Space, Unknown> unknowns;
};

/// Leaves Â's values in `values`, which may be A's own, and returns S. It is 0 where the diagonal is.
template <class Space, class Matrix>
static Array<Space, double> scale_symmetrically(const Space& space, const Matrix& matrix, float* values) {
  const CsrArrays<Matrix> a(matrix);
  const auto to_unit = allocate<Space, double>("amg_to_unit", matrix.rows);
  auto scale = allocate<Space, double>("amg_scale", matrix.rows);
  for_each(
      space, "sparsemark::amg::scale", matrix.rows, KOKKOS_LAMBDA(std::int64_t row) {
        const double diagonal = magnitude(a.diagonal(row));
        to_unit(row) = diagonal > 0 ? 1 / sqrt(diagonal) : 0;
      });
  for_each_row(
      space, "sparsemark::amg::scale", matrix, KOKKOS_LAMBDA(const RowPart<Space>& part) {
        double sum = 0;
        for (auto j = part.begin + part.lanes.own; j < part.end; j += part.lanes.count())
          sum += magnitude(a.values[j]) * to_unit(a.columns[j]);
        sum = part.lanes.sum(sum);
        const double own = to_unit(part.row);
        if (part.lanes.own == 0) scale(part.row) = own > 0 ? own / sqrt(sum * own) : 0;
      });
  for_each_row(
      space, "sparsemark::amg::scale", matrix, KOKKOS_LAMBDA(const RowPart<Space>& part) {
        for (auto j = part.begin + part.lanes.own; j < part.end; j += part.lanes.count()) {
          const double value = a.values[j] * (scale(part.row) * scale(a.columns[j]));
          values[j] = magnitude(value) > 1e-12 ? static_cast<float>(value) : 0;  // Products of smaller ones underflow.
        }
      });
  space.fence();
  return scale;
}

/// The indices themselves if they have 32 bits, and otherwise a copy that has.
template <class Space, class View>
static Array<Space, std::int32_t> in_32_bits(const Space& space, const View& indices) {
  const auto* const from = indices.data();
  if (sizeof *from == 4)
    return Array<Space, std::int32_t>(const_cast<std::int32_t*>(reinterpret_cast<const std::int32_t*>(from)),
                                      indices.size());
  auto copy = allocate<Space, std::int32_t>("amg_indices", indices.size());
  for_each(
      space, "sparsemark::amg::indices", copy.size(),
      KOKKOS_LAMBDA(std::int64_t i) { copy(i) = static_cast<std::int32_t>(from[i]); });
  return copy;
}

/// Also gives S. `unit` is the root of the least diagonal entry, and keeps the floats in range.
template <class Space, class Matrix>
static ScaledLevel<Space> finest_level(const Space& space, const Matrix& a, int block_size, double unit,
                                       Array<Space, double>& scale) {
  const auto values = allocate<Space, float>("amg_values", a.entries());
  scale = scale_symmetrically(space, a, values.data());
  const double* const own = scale.data();
  const auto unknowns = allocate<Space, Unknown>("amg_unknowns", a.rows);
  for_each(
      space, "sparsemark::amg::finest", a.rows, KOKKOS_LAMBDA(std::int64_t row) {
        unknowns(row) = {static_cast<float>(lesser(1 / (unit * own[row]), 1e30)),
                         static_cast<std::int32_t>(row) % block_size};
      });
  return {{a.rows, a.cols, in_32_bits(space, a.offsets), in_32_bits(space, a.columns), values}, unknowns};
}

/// The unknowns to a node, up to 6, from a sample of the rows. A node's rows have the same columns, or else each of
/// them annihilates a constant in any one component, as elasticity's do a translation.
template <class Space, class Matrix>
static int find_block_size(const Space& space, const Matrix& matrix, std::int64_t first_row) {
  constexpr int largest = 6;
  const CsrArrays<Matrix> a(matrix);
  for (int size = largest; size > 1; --size) {
    const std::int64_t skipped = (size - first_row % size) % size;  // A rank may begin inside a node.
    const std::int64_t nodes = greater<std::int64_t>(matrix.rows - skipped, 0) / size;
    const std::int64_t samples = lesser<std::int64_t>(nodes, 256);

    const double blocks = sum_of(
        space, "amg::block_size", samples, KOKKOS_LAMBDA(std::int64_t i) {
          const std::int64_t first = skipped + (i * (nodes / samples) + i * 2654435761 % (nodes / samples)) * size;
          bool alike = true;
          bool annihilates = true;
          for (auto row = first; row < first + size; ++row) {
            double sums[largest] = {};
            alike = alike && a.length(row) == a.length(first);
            for (std::int64_t k = 0; k < a.length(row); ++k) {
              sums[a.columns[a.begin(row) + k] % size] += a.values[a.begin(row) + k];
              alike = alike && a.columns[a.begin(row) + k] == a.columns[a.begin(first) + k];
            }
            for (int c = 0; c < size; ++c) annihilates = annihilates && magnitude(sums[c]) < 1e-6 * a.diagonal(row);
          }
          return alike || annihilates ? 1 : 0;
        });
    if (3 * blocks > samples) return size;
  }
  return 1;
}

}  // namespace sparsemark::detail
