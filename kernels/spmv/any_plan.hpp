#pragma once

#include <memory>

#include "kernels/launch/fused_sum.hpp"
#include "kernels/spmv/spmv.hpp"

namespace sparsemark::detail {

/// Terms on the device that add up to a dot product. There is room for one more after them.
template <class Scalar>
struct PartialSums {
  Scalar* values;
  std::int64_t count;
};

/// The tuned product behind an interface, so that a solver is compiled once for all layouts and index types.
template <class Space, class Scalar>
class AnyPlan {
 public:
  virtual ~AnyPlan() = default;
  virtual void apply(const Space& space, const Product<Scalar>& product) const = 0;

  /// Whether it has `multiply_dot`, which forms y = Ax and x·y in one pass.
  virtual bool fuses_dot() const = 0;
  virtual PartialSums<Scalar> multiply_dot(const Space& space, const Scalar* x, Scalar* y) const = 0;

  /// Whether it works on whole rows of the CSR arrays themselves.
  virtual bool keeps_csr() const = 0;
  /// Whether it reads any of them.
  virtual bool reads_csr() const = 0;
  virtual void update_values(const Space& space, Vector<Space, const Scalar> values) = 0;
  /// So many ranks run such a product at once, through one node's caches.
  virtual void share_caches(int ranks) = 0;
  virtual std::int64_t moved_bytes() const = 0;
  /// Of the copy of the matrix that it holds, if any.
  virtual std::int64_t layout_bytes() const = 0;
  virtual std::string description() const = 0;
  virtual std::string gains_from() const = 0;
};

template <class Matrix>
class TunedPlan : public AnyPlan<typename Matrix::Space, typename Matrix::Scalar> {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  TunedPlan(const Space& space, const Matrix& a) : spmv_(space, a), reduction_(space) { make_room(); }

  void apply(const Space& space, const Product<Scalar>& product) const override {
    std::visit([&](const auto& plan) { plan.run(space, product); }, spmv_.plan_);
  }

  PartialSums<Scalar> multiply_dot(const Space& space, const Scalar* x, Scalar* y) const override {
    const Summing launch{space, reduction_, partial_sums_.data()};
    if (const auto* sliced = std::get_if<Sliced<Matrix>>(&spmv_.plan_)) {
      sliced->run(space, {1, x, 0, y}, launch);
    } else if (const auto* mirrored = std::get_if<Mirrored<Matrix>>(&spmv_.plan_)) {
      mirrored->run(space, {1, x, 0, y}, launch);
    } else if constexpr (on_gpu<Space>) {
      const auto* const coded = std::get_if<Coded<Matrix>>(&spmv_.plan_);
      coded != nullptr ? coded->run(space, {1, x, 0, y}, launch)
                       : std::get<Packed<Matrix>>(spmv_.plan_).run(space, {1, x, 0, y}, launch);
    }
    return {partial_sums_.data(), Summing::count(items_)};
  }

  bool reads_csr() const override {
    return std::visit([](const auto& plan) { return plan.reads_csr(); }, spmv_.plan_);
  }
  bool fuses_dot() const override { return items_ > 0; }
  bool keeps_csr() const override {
    const auto* const plan = std::get_if<CsrVector<Matrix>>(&spmv_.plan_);
    return plan != nullptr && !plan->cuts_rows();
  }
  void update_values(const Space& space, typename Matrix::Input values) override {
    spmv_.update_values(space, values);
    make_room();
    share_caches(cache_sharers_);
  }
  void share_caches(int ranks) override {
    cache_sharers_ = ranks;
    std::visit([=](auto& plan) { plan.share_caches(ranks); }, spmv_.plan_);
  }
  std::int64_t moved_bytes() const override { return spmv_.moved_bytes(); }
  std::int64_t layout_bytes() const override {
    const Matrix a = std::visit([](const auto& plan) { return plan.matrix(); }, spmv_.plan_);
    return std::holds_alternative<CsrVector<Matrix>>(spmv_.plan_) ? 0
                                                                  : moved_bytes() - (a.rows + a.cols) * sizeof(Scalar);
  }
  std::string description() const override { return spmv_.description(); }

  std::string gains_from() const override { return spmv_.gains_from(); }

 private:
  using Summing = SummingLauncher<Space, Scalar>;

  /// New values may have changed the layout.
  void make_room() {
    items_ = std::visit([](const auto& plan) { return plan.fusing_items(); }, spmv_.plan_);
    if (static_cast<std::int64_t>(partial_sums_.size()) <= Summing::count(items_))
      partial_sums_ = allocate<Space, Scalar>("partial_sums", Summing::count(items_) + 1);
  }

  Spmv<Matrix> spmv_;
  std::int64_t items_ = 0;
  int cache_sharers_ = 1;
  Reduction<Space, Scalar> reduction_;
  Array<Space, Scalar> partial_sums_;
};

template <class Matrix>
using PlanFor = std::unique_ptr<AnyPlan<typename Matrix::Space, typename Matrix::Scalar>>;

/// A program may instantiate this in one file and declare it `extern` in the others, which then compile no product.
template <class Matrix>
PlanFor<Matrix> tuned_plan(const typename Matrix::Space& space, const Matrix& a) {
  return std::make_unique<TunedPlan<Matrix>>(space, a);
}

}  // namespace sparsemark::detail
