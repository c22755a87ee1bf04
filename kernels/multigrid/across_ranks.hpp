#pragma once

#include <algorithm>
#include <vector>

#include <numeric>
#include "kernels/krylov/system.hpp"
#include "kernels/multigrid/hierarchy.hpp"

namespace sparsemark::detail {

/// One level's Z from that of the `coarser`. Z has a 1 in each row, in the column of the row's group; or 0, for a row
/// that is in no aggregate. The coarsest level has no aggregates, and its rows are grouped in their order.
template <class Space, class Scalar>
static OwnedCsr<Space, Scalar> group_rows(const Space& space, const OwnedCsr<Space, Scalar>& coarser, std::int64_t rows,
                                          const std::int32_t* aggregates, std::int64_t groups) {
  const auto offsets = allocate<Space, std::int32_t>("offsets", rows + 1);
  const auto columns = allocate<Space, std::int32_t>("columns", rows);
  const auto values = allocate<Space, Scalar>("groups", rows);
  const auto below = coarser.arrays();
  for_each(
      space, "sparsemark::amg::groups", rows + 1, KOKKOS_LAMBDA(std::int64_t row) {
        offsets(row) = static_cast<std::int32_t>(row);
        if (row == rows) return;
        const bool inherits = aggregates != nullptr && aggregates[row] >= 0;
        columns(row) = inherits ? below.columns[aggregates[row]] : static_cast<std::int32_t>(row * groups / rows);
        values(row) = inherits || aggregates == nullptr ? 1 : 0;
      });
  space.fence();
  return {rows, groups, offsets, columns, values};
}

/// The coarse level that joins the ranks: z += Z (ZᵀAZ)⁻¹ Zᵀr (Nicolaides, 1987). Each rank has a few columns of Z.
template <class Matrix>
class CoarseAcrossRanks {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  CoarseAcrossRanks(const Space& space, const LinearSystem<Matrix>& system, const Hierarchy<Space>& hierarchy)
      : ranks_(system.ranks()),
        own_(std::clamp(512 / ranks_.count(), 1, 32)),
        all_(own_ * ranks_.count()),
        coarse_(allocate<Space, Scalar>("rank_groups", own_)) {
    OwnedCsr<Space, Scalar> z;
    hierarchy.visit_upward(
        [&](std::int64_t rows, const std::int32_t* aggregates) { z = group_rows(space, z, rows, aggregates, own_); });
    spread_ = {space, z};
    collect_ = {space, transposed(space, z.views())};
    const std::vector<double> rows = own_rows(space, system, z);
    inverse_.resize(all_ * all_);
    ranks_.all_gather(rows.data(), rows.size() * sizeof(double), inverse_.data());
    invert_coarsest(inverse_, all_, 1e-5);
  }

  void add(const Space& space, const Scalar* r, Scalar* z) const {
    collect_(space, {1, r, 0, coarse_.data()});
    std::vector<Scalar> own = to_vector(space, coarse_);
    std::vector<Scalar> all(all_);
    ranks_.all_gather(own.data(), own_ * sizeof(Scalar), all.data());
    for (std::size_t i = 0; i < own_; ++i) {
      own[i] = static_cast<Scalar>(std::inner_product(all.begin(), all.end(), &inverse_[(first() + i) * all_], 0.0));
    }
    upload(space, own);
    spread_(space, {1, coarse_.data(), 1, z});
  }

 private:
  std::size_t first() const { return ranks_.rank() * own_; }

  void upload(const Space& space, const std::vector<Scalar>& own) const {
    Kokkos::deep_copy(space, coarse_, Vector<Kokkos::DefaultHostExecutionSpace, const Scalar>(own.data(), own_));
    space.fence();
  }

  /// This rank's rows of ZᵀAZ. The block's part takes a product for each group. For the border's, the ranks tell one
  /// another their rows' groups, counted from 1.
  std::vector<double> own_rows(const Space& space, const LinearSystem<Matrix>& system,
                               const OwnedCsr<Space, Scalar>& z) const {
    const auto x = allocate<Space, Scalar>("group_vector", z.rows);
    const auto y = allocate<Space, Scalar>("group_product", z.rows);
    std::vector<double> rows(own_ * all_);
    std::vector<Scalar> numbers(own_);
    for (std::size_t j = 0; j < own_; ++j) {
      std::vector<Scalar> unit(own_);
      unit[j] = 1;
      upload(space, unit);
      spread_(space, {1, coarse_.data(), 0, x.data()});
      system.plan().apply(space, {1, x.data(), 0, y.data()});
      collect_(space, {1, y.data(), 0, coarse_.data()});
      const std::vector<Scalar> column = to_vector(space, coarse_);
      for (std::size_t i = 0; i < own_; ++i) rows[i * all_ + first() + j] = column[i];
      numbers[j] = static_cast<Scalar>(first() + j + 1);
    }
    upload(space, numbers);
    spread_(space, {1, coarse_.data(), 0, x.data()});
    const std::vector<Scalar> groups = to_vector(space, x);
    system.visit_border(x.data(), [&](std::int64_t row, double value, Scalar other) {
      if (groups[row] == 0 || other == 0) return;
      rows[(static_cast<std::size_t>(groups[row]) - 1 - first()) * all_ + static_cast<std::size_t>(other) - 1] += value;
    });
    return rows;
  }

  Communicator& ranks_;
  std::size_t own_;
  std::size_t all_;
  Array<Space, Scalar> coarse_;
  OwnedPlan<Space, Scalar> spread_;
  OwnedPlan<Space, Scalar> collect_;
  std::vector<double> inverse_;
};

}  // namespace sparsemark::detail
