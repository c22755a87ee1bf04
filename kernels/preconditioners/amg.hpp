#pragma once

#include <cmath>
#include <optional>

#include "kernels/multigrid/across_ranks.hpp"
#include "kernels/preconditioners/preconditioner.hpp"

namespace sparsemark {
namespace detail {

/// `unit` keeps the floats in range, whatever the matrix's magnitude.
template <class Scalar>
struct IntoHierarchy {
  const double* scale;
  double unit;
  const Scalar* r;
  float* b;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    b[i] = static_cast<float>(scale[i] * unit * r[i]);
  }
};

template <class Scalar>
struct OutOfHierarchy {
  const double* scale;
  double inverse_unit;
  const float* x;
  const float* more;
  Scalar* z;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const {
    z[i] = static_cast<Scalar>(scale[i] * inverse_unit * (double{x[i]} + more[i]));
  }
};

template <class Matrix>
class AmgPreconditioner : public PreconditionerFor<Matrix> {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  AmgPreconditioner(const Space& space, LinearSystem<Matrix>& system, int block_size)
      : system_(system), block_size_(block_size) {
    if (block_size < 0 || block_size > 255)
      throw std::invalid_argument("a block size is from 1 to 255, or 0 to find it");
    if (system.ranks().largest(system.block().entries()) > INT32_MAX) {
      throw std::invalid_argument("multigrid takes fewer than 2^31 entries on a rank");
    }
    if (block_size == 0) block_size_ = find_block_size(space, system.block(), system.first_row());
    build(space);
  }

  void apply(const Space& space, const Scalar* r, Scalar* z) const override {
    const Split split = in_chunks<Space>(even_split(space, system_.rows()), 20 * system_.rows());
    for_each(space, "sparsemark::amg::in", split, IntoHierarchy<Scalar>{scale_.data(), unit_, r, hierarchy_.rhs()});
    const auto [x, more] = hierarchy_.cycle(space);
    for_each(space, "sparsemark::amg::out", split, OutOfHierarchy<Scalar>{scale_.data(), 1 / unit_, x, more, z});
    if (across_ranks_) across_ranks_->add(space, r, z);
  }

  void update_values(const Space& space) override { build(space); }
  std::int64_t moved_bytes() const override {
    return hierarchy_.totals().moved_bytes + (28 + 2 * sizeof(Scalar)) * system_.rows();
  }
  std::int64_t flops() const override { return hierarchy_.totals().flops; }
  std::int64_t held_bytes() const override { return hierarchy_.totals().held_bytes + bytes_of(scale_); }
  std::string description() const override {
    return "levels of " + hierarchy_.totals().rows + " rows" +
           (block_size_ > 1 ? ", " + std::to_string(block_size_) + " to a node" : "");
  }

 private:
  void build(const Space& space) {
    system_.inverse_diagonal_for(space, "multigrid");
    unit_ = 1 / std::sqrt(system_.inverse_diagonal(space).greatest);
    hierarchy_.build(space, finest_level(space, system_.block(), block_size_, unit_, scale_), block_size_ > 1);
    if (!system_.is_whole()) across_ranks_.emplace(space, system_, hierarchy_);
  }

  LinearSystem<Matrix>& system_;
  int block_size_;
  double unit_ = 1;
  Array<Space, double> scale_;
  Hierarchy<Space> hierarchy_;
  std::optional<CoarseAcrossRanks<Matrix>> across_ranks_;
};

}  // namespace detail

/// One cycle of algebraic multigrid by smoothed aggregation, set up and run on the device, in float. On several ranks
/// each has a hierarchy for its own block, and one coarse level joins them.
struct Amg {
  /// The unknowns to a node, which must be numbered together: 3 for elasticity in three dimensions. 0 finds it.
  int block_size = 0;

  template <class Matrix>
  auto operator()(const typename Matrix::Space& space, detail::LinearSystem<Matrix>& system) const {
    return std::make_unique<detail::AmgPreconditioner<Matrix>>(space, system, block_size);
  }
};

}  // namespace sparsemark
