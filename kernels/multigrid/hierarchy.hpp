#pragma once

#include <string>
#include <vector>

#include "kernels/multigrid/coarsening.hpp"
#include "kernels/multigrid/dense_inverse.hpp"
#include "kernels/spmv/any_plan.hpp"
#include "kernels/vector/axpy.hpp"

namespace sparsemark::detail {

/// The tuned product of a matrix that nothing else needs. Its CSR arrays are freed unless the product reads them.
template <class Space, class Scalar>
class OwnedPlan {
 public:
  OwnedPlan() = default;
  OwnedPlan(const Space& space, const OwnedCsr<Space, Scalar>& a)
      : plan_(tuned_plan(space, a.views())), entries_(a.values.size()) {
    space.fence();
    if (plan_->reads_csr()) kept_ = a;
  }

  explicit operator bool() const { return plan_ != nullptr; }
  void operator()(const Space& space, const Product<Scalar>& product) const { plan_->apply(space, product); }
  std::int64_t entries() const { return entries_; }
  std::int64_t moved_bytes() const { return plan_ ? plan_->moved_bytes() : 0; }
  std::int64_t held_bytes() const { return plan_ ? kept_.bytes() + plan_->layout_bytes() : 0; }

 private:
  OwnedCsr<Space, Scalar> kept_;
  std::unique_ptr<AnyPlan<Space, Scalar>> plan_;
  std::int64_t entries_ = 0;
};

template <class Space>
OwnedCsr<Space, float> dense_inverse(const Space& space, const OwnedCsr<Space, float>& a) {
  const auto n = static_cast<std::int32_t>(a.rows);
  std::vector<std::int32_t> offsets = to_vector(space, a.offsets);
  std::vector<std::int32_t> columns = to_vector(space, a.columns);
  const std::vector<float> values = to_vector(space, a.values);
  std::vector<double> dense(a.rows * a.rows);
  for (std::int32_t row = 0; row < n; ++row) {
    for (auto j = offsets[row]; j < offsets[row + 1]; ++j) dense[row * n + columns[j]] += values[j];
  }
  invert_coarsest(dense, n, 1e-5);
  columns.resize(dense.size());
  for (std::int32_t j = 0; j < n * n; ++j) columns[j] = j % n;
  for (std::int32_t row = 0; row <= n; ++row) offsets[row] = row * n;
  return {n, n, to_array(space, "offsets", offsets), to_array(space, "columns", columns),
          to_array(space, "amg_inverse", std::vector<float>(dense.begin(), dense.end()))};
}

/// The levels of a multigrid, and its cycle. Every step of that is one tuned product.
template <class Space>
class Hierarchy {
 public:
  /// A later call, for a matrix of the same pattern, keeps the aggregates.
  /// Smoothing the finest prolongation costs more set-up than it saves, unless there are rotations to interpolate.
  void build(const Space& space, ScaledLevel<Space> level, bool smooth_finest) {
    space.fence();
    levels_.clear();
    for (std::size_t depth = 0;; ++depth) {
      const std::int64_t rows = level.a.rows;
      const auto vector = [&] { return allocate<Space, float>("amg_vector", rows); };
      Level& own =
          levels_.emplace_back(Level{rows, vector(), vector(), vector(), depth > 0 ? vector() : Array<Space, float>()});
      own.inverted = rows <= most_inverted_rows;
      own.a = {space, own.inverted ? dense_inverse(space, level.a) : level.a};
      if (own.inverted) return;
      const StrengthGraph<Space> graph(space, level);
      if (depth == aggregates_.size()) aggregates_.push_back(aggregate(space, rows, graph.links));
      const std::int64_t coarse_rows = aggregates_[depth].roots.size();
      if (coarse_rows == 0 || 4 * coarse_rows > 3 * rows) return;
      // The best step is 4/3 over the largest eigenvalue. That is 1 on a grid, and less in a coarse level's longer
      // rows.
      const float omega = depth > 0 ? 1.6F : smooth_finest ? 4.0F / 3 : 0;
      auto next = omega > 0 ? coarsen(space, level, graph.links, aggregates_[depth], omega) : std::nullopt;
      // Plain aggregates overstate a smooth error's energy about twofold, which a longer step makes up for (Braess,
      // 1995).
      own.correction_step = next ? 1 : 1.8F;
      if (!next) next = coarsen(space, level, graph.links, aggregates_[depth], 0);
      if (!next) return;
      own.prolongation = {space, next->prolongation};
      own.restriction = {space, next->restriction};
      level = next->level;
    }
  }

  float* rhs() const { return levels_[0].b.data(); }

  /// The two vectors that add up to Â⁻¹·rhs(), approximately. It overwrites that.
  std::pair<const float*, const float*> cycle(const Space& space) const {
    const Level& finest = levels_[0];
    cycle(space, 0, finest.b.data(), finest.x.data(), finest.b.data());
    return {finest.x.data(), finest.b.data()};
  }

  /// Coarsest first: each level's rows, and their aggregates if there is a coarser one.
  template <class Visit>
  void visit_upward(const Visit& visit) const {
    for (std::size_t depth = levels_.size(); depth-- > 0;) {
      visit(levels_[depth].rows, depth + 1 < levels_.size() ? aggregates_[depth].of_row.data() : nullptr);
    }
  }

  struct Totals {
    std::int64_t moved_bytes = 0;
    std::int64_t flops = 0;
    std::int64_t held_bytes = 0;
    std::string rows;
  };

  Totals totals() const {
    Totals all;
    std::int64_t visits = 1;
    for (std::size_t depth = 0; depth < levels_.size(); ++depth) {
      const Level& own = levels_[depth];
      const std::int64_t residuals = is_visited_twice(depth) ? visits : 0;
      visits += residuals;
      const std::int64_t products = visits * (own.inverted || !own.restriction ? 1 : 4) + residuals;
      all.moved_bytes +=
          products * own.a.moved_bytes() + visits * (own.prolongation.moved_bytes() + own.restriction.moved_bytes());
      all.flops += 2 * products * own.a.entries() + 4 * visits * own.prolongation.entries();
      all.held_bytes += own.a.held_bytes() + own.prolongation.held_bytes() + own.restriction.held_bytes() +
                        3 * bytes_of(own.b) + bytes_of(own.spare);
      all.rows += (depth > 0 ? ", " : "") + std::to_string(own.rows);
    }
    for (const auto& own : aggregates_) all.held_bytes += bytes_of(own.of_row) + bytes_of(own.roots);
    return all;
  }

 private:
  static constexpr int most_inverted_rows = 128;

  struct Level {
    std::int64_t rows;
    Array<Space, float> b, x, r, spare;
    float correction_step = 1;
    bool inverted = false;  ///< whether `a` is the inverse
    OwnedPlan<Space, float> a{}, prolongation{}, restriction{};
  };

  /// A V-cycle loses a little at each level. Two visits to the second level below the finest win that back cheaply.
  bool is_visited_twice(std::size_t depth) const {
    return depth == 2 && !levels_[depth].inverted && levels_[depth].restriction;
  }

  /// Leaves two vectors that add up to the solution in x and `last`, which may be b.
  void cycle(const Space& space, std::size_t depth, const float* b, float* x, float* last) const {
    // The smoother is c₀ + c₁Â: two steps of the Chebyshev iteration on the upper part of the spectrum.
    constexpr float least = 0.2F;
    constexpr float centre = (1 + least) / 2;
    constexpr float c1 = -2 / (2 * centre * centre - (1 - centre) * (1 - centre));
    constexpr float c0 = -2 * centre * c1;
    const Level& own = levels_[depth];
    float* const r = own.r.data();
    own.a(space, own.inverted ? Product<float>{1, b, 0, x} : Product<float>{c1, b, c0, x, b});
    if (!own.restriction) return axpby<Space, float>(space, own.rows, 0, x, 0, last);
    own.a(space, {-1, x, 1, r, b});
    own.restriction(space, {1, r, 0, levels_[depth + 1].b.data()});
    own.prolongation(space, {own.correction_step, solve_coarse(space, depth + 1), 1, x});
    own.a(space, {-1, x, 1, r, b});
    own.a(space, {c1, r, c0, last, r});
  }

  const float* solve_coarse(const Space& space, std::size_t depth) const {
    const Level& own = levels_[depth];
    float* const b = own.b.data();
    float* const x = own.x.data();
    float* const spare = own.spare.data();
    const auto add = [&](const float* part) { axpby<Space, float>(space, own.rows, 1, part, 1, x); };
    cycle(space, depth, b, x, spare);
    add(spare);
    if (!is_visited_twice(depth)) return x;
    own.a(space, {-1, x, 1, b});
    cycle(space, depth, b, spare, b);
    add(spare);
    add(b);
    return x;
  }

  std::vector<Level> levels_;
  std::vector<Aggregates<Space>> aggregates_;
};

}  // namespace sparsemark::detail
