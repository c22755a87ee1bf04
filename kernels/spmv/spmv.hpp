#pragma once

#include <string>
#include <variant>

#include "kernels/spmv/choice.hpp"

#include "kernels/spmv/csr_vector.hpp"
#include "kernels/spmv/packed.hpp"
#include "kernels/spmv/sliced.hpp"

namespace sparsemark {
namespace detail {
template <class Matrix>
class TunedPlan;
}  // namespace detail

/// The tuned product y = αAx + βy for a CsrMatrix. The plan is built on the device, from the CSR arrays alone, and may
/// hold a copy of the matrix. It serves one product at a time, and gives the same bits for the same operands.
template <class Matrix>
class Spmv {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  Spmv(const Space& space, const Matrix& a) : plan_(make_plan(space, detail::checked(a))) {}
  Spmv(const Spmv&) = delete;
  Spmv& operator=(const Spmv&) = delete;
  Spmv(Spmv&&) noexcept = default;
  Spmv& operator=(Spmv&&) noexcept = default;

  /// Queued on `space`. x and y must not overlap. With β = 0, y may hold anything.
  void apply(const Space& space, Scalar alpha, typename Matrix::Input x, Scalar beta, typename Matrix::Output y) const {
    std::visit([&](const auto& plan) { plan.apply(space, alpha, x, beta, y); }, plan_);
  }

  /// Takes the values of a matrix with the same pattern. Call it also after changing values in place.
  void update_values(const Space& space, typename Matrix::Input values) {
    const auto update = [&](auto& plan) {
      using Own = std::decay_t<decltype(plan)>;
      if constexpr (std::is_same_v<Own, detail::Mirrored<Matrix>> || std::is_same_v<Own, detail::Coded<Matrix>>) {
        if (!plan.take_values(space, values)) plan_ = make_plan(space, Matrix(plan.matrix()));
      } else {
        plan.update_values(space, values);
      }
    };
    std::visit(update, plan_);
  }

  /// The least that one product with β = 0 must move: the plan's layout, x and y, once each.
  std::int64_t moved_bytes() const {
    return std::visit([](const auto& plan) { return plan.moved_bytes(); }, plan_);
  }

  /// What was chosen, for people to read.
  std::string description() const {
    return std::visit([](const auto& plan) { return plan.description(); }, plan_);
  }

  /// What the plan gains from beside the pattern: `symmetry`, `repeated values`, or nothing.
  std::string gains_from() const {
    return std::visit([](const auto& plan) { return plan.gains_from(); }, plan_);
  }

 private:
  friend class detail::TunedPlan<Matrix>;

  template <class... Own>
  using OneOf = std::variant<detail::CsrVector<Matrix>, detail::Sliced<Matrix>, detail::Mirrored<Matrix>, Own...>;
  using Plan = std::conditional_t<detail::on_gpu<Space>, OneOf<detail::Packed<Matrix>, detail::Coded<Matrix>>,
                                  OneOf<detail::Swept<Matrix>>>;

  static Plan make_plan(const Space& space, const Matrix& a) {
    const detail::RowStatistics statistics = detail::row_statistics(space, a);
    const detail::Method method = detail::choose_method<Space>(statistics, space.concurrency()).method;
    if (method == detail::Method::csr_vector) return detail::CsrVector<Matrix>(space, a, statistics.longest);
    if (method == detail::Method::mirrored) {
      if (auto plan = detail::Mirrored<Matrix>::make(space, a)) return *std::move(plan);
    }
    if constexpr (detail::on_gpu<Space>) {
      if (method == detail::Method::packed) return detail::Packed<Matrix>(space, a, statistics);
      if (method == detail::Method::coded) {
        if (auto plan = detail::Coded<Matrix>::make(space, a)) return *std::move(plan);
      }
    } else {
      if (method == detail::Method::swept) return detail::Swept<Matrix>(space, a);
    }
    return detail::Sliced<Matrix>(space, a, statistics);
  }

  Plan plan_;
};

}  // namespace sparsemark
