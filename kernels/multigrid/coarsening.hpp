#pragma once

#include <optional>

#include "kernels/multigrid/aggregation.hpp"
#include "kernels/sparse/spgemm.hpp"

namespace sparsemark::detail {

/// A row of P = (I − ωD⁻¹F)T. T holds the smooth vector, cut into the aggregates. F is Â with its weak entries moved to
/// the diagonal, so that it does to the smooth vector what Â does, and D is F's l1 diagonal.
template <class Space>
struct ProlongationTerms {
  StrongLinks links;
  const Unknown* unknowns;
  const std::int32_t* aggregates;
  float omega;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t row, RowAccumulator<Space>& sum) const {
    const std::int32_t own = aggregates[row];
    const StrongLinks::Row strong = links.rows[row];
    if (own < 0 || !sum.make_room(1 + strong.end - links.begin[row])) return;
    const float factor = omega * unknowns[row].smooth;
    float shares = 0;
    for (auto j = links.begin[row]; omega > 0 && j < strong.end; ++j) {
      const std::int32_t other = aggregates[links.columns[j]];
      const float share = links.pulls[j] * strong.inverse_l1;
      if (other >= 0) sum.add(other, factor * share);
      shares += share;
    }
    sum.add(own, unknowns[row].smooth - (shares > 0 ? factor * (1 - shares) : 0));
  }
};

template <class Space>
struct Coarsened {
  OwnedCsr<Space, float> prolongation;
  OwnedCsr<Space, float> restriction;
  ScaledLevel<Space> level;
};

/// The next level, PᵀÂP, by smoothed aggregation (Vaněk, Mandel and Brezina, 1996); or by plain aggregation, if ω is 0.
/// Nothing, if it would hold many more entries than this level.
template <class Space>
static std::optional<Coarsened<Space>> coarsen(const Space& space, const ScaledLevel<Space>& fine,
                                               const StrongLinks& links, const Aggregates<Space>& aggregates,
                                               float omega) {
  const std::int64_t rows = fine.a.rows;
  const std::int64_t coarse_rows = aggregates.roots.size();
  const std::int64_t entries = fine.a.values.size();
  const std::int64_t* const roots = aggregates.roots.data();
  const Unknown* const unknowns = fine.unknowns.data();

  auto made = build_rows(space, "sparsemark::amg::prolongation", rows, 2 * entries,
                         ProlongationTerms<Space>{links, unknowns, aggregates.of_row.data(), omega});
  if (!made) return std::nullopt;
  const OwnedCsr<Space, float> p = to_csr(space, *made, coarse_rows);
  const OwnedCsr<Space, float> r = transposed(space, p.views());
  made = multiply_sparse(space, fine.a, *made, 6 * entries);
  if (made) made = multiply_sparse(space, r, *made, 2 * entries);
  if (!made) return std::nullopt;

  const OwnedCsr<Space, float> a = to_csr(space, *made, coarse_rows);
  const auto scale = scale_symmetrically(space, a.views(), a.values.data());
  const auto coarse = allocate<Space, Unknown>("amg_unknowns", coarse_rows);
  // The coarse level's scaling goes into P and its transpose.
  for_each(
      space, "sparsemark::amg::coarse", coarse_rows, KOKKOS_LAMBDA(std::int64_t row) {
        coarse(row) = {scale(row) > 0 ? static_cast<float>(1 / scale(row)) : 0, unknowns[roots[row]].component};
        for (auto j = r.offsets(row); j < r.offsets(row + 1); ++j) r.values(j) *= static_cast<float>(scale(row));
      });
  const std::int32_t* const columns = p.columns.data();
  float* const values = p.values.data();
  for_each(
      space, "sparsemark::amg::coarse", p.values.size(),
      KOKKOS_LAMBDA(std::int64_t j) { values[j] *= static_cast<float>(scale(columns[j])); });
  space.fence();
  return Coarsened<Space>{p, r, {a, coarse}};
}

}  // namespace sparsemark::detail
