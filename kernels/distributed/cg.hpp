#pragma once

#include <cmath>

#include "kernels/distributed/cg_passes.hpp"
#include "kernels/distributed/communicator.hpp"
#include "kernels/portability/runtime.hpp"
#include "kernels/vector/axpy.hpp"
#include "kernels/vector/norm.hpp"

namespace sparsemark::detail {

/// CG across ranks, as an iteration that kernels/cg/solve.hpp describes. `Product` is a SplitProduct. All ranks get
/// the same sums, and so take the same steps.
///
/// The usual form has the tuned CG's three passes and eight values a row, and sums across the ranks twice. The form of
/// Chronopoulos and Gear multiplies z instead of p, and gets Ap and p·Ap by recurrence. It has two passes and nine
/// values a row, and sums once. It takes no preconditioner, so its z is r.
template <class Space, class Product>
class DistributedIteration {
 public:
  DistributedIteration(const Space& space, Communicator& ranks, Product& product, std::int64_t rows,
                       bool single_reduction)
      : space_(space),
        ranks_(ranks),
        product_(product),
        single_(single_reduction),
        reduction_(space),
        sums_("sparsemark::cg_sums", 3) {
    const auto vector = [&](const char* label) {
      return storage_.emplace_back(zero_vector<Space, double>(space, label, rows)).data();
    };
    v_ = {{rows, nullptr, vector("r"), vector("p"), vector("ap"), nullptr, nullptr}, single_ ? vector("az") : nullptr};
  }

  /// From the next start on, for the usual form. `inverse_diagonal` is null for no preconditioner.
  void set_up(const double* inverse_diagonal, const CgGuard<double>& guard) {
    v_.inverse_diagonal = inverse_diagonal;
    guard_ = guard;
  }

  void multiply(const double* x, double* y) { product_.multiply(x, y); }

  CgResult start(const double* b, double* x, double tolerance) {
    v_.x = x;
    product_.multiply(x, v_.ap);
    sum<3>("sparsemark::cg::start", StartOnRank<Space>{v_, b});
    const double zaz = single_ ? product_.multiply_dot(v_.r, v_.az) : 0;
    space_.fence();
    double all[] = {sums_(0), sums_(1), sums_(2), zaz};
    ranks_.sum(all, 4);
    state_.begin(tolerance, all[2], all[0], all[1], guard_);
    next_pap_ = all[3];
    if (state_.bb == 0) axpby(space_, v_.length, 1.0, b, 0.0, x);
    return report();
  }

  CgResult iterate(std::int64_t count) {
    for (; count > 0 && state_.status == CgStatus::iteration_limit; --count) single_ ? single_step() : usual_step();
    return report();
  }

  double moved_bytes() const {
    const int for_jacobi = v_.inverse_diagonal == nullptr ? 0 : 2;
    return product_.moved_bytes() + product_.dot_bytes() + 8.0 * ((single_ ? 9 : 8) + for_jacobi) * v_.length;
  }

 private:
  void usual_step() {
    double pap = product_.multiply_dot(v_.p, v_.ap);
    ranks_.sum(&pap, 1);
    state_.take_pap(pap);
    if (!state_.stepping) return;
    sum<2>("sparsemark::cg::residual", ResidualOnRank<Space>{v_, state_.alpha});
    space_.fence();
    double all[] = {sums_(0), sums_(1)};
    ranks_.sum(all, 2);
    state_.take_residual(all[0], all[1]);
    for_elements<double>(space_, "sparsemark::cg::direction", v_.length,
                         DirectionOnRank<Space>{v_, state_.alpha, state_.beta});
  }

  /// p·Ap = z·Az − β r·z / α, with the α of the step before. The first step has β = 0.
  void single_step() {
    state_.take_pap(next_pap_);
    if (!state_.stepping) return;
    sum<1>("sparsemark::cg::step", WholeStepOnRank<Space>{v_, state_.alpha, state_.beta});
    const double zaz = product_.multiply_dot(v_.r, v_.az);
    double all[] = {sums_(0), zaz};
    ranks_.sum(all, 2);
    state_.take_residual(all[0], all[0]);
    next_pap_ = all[1] - state_.beta * state_.rz / state_.alpha;
  }

  /// Queues a pass that leaves this rank's sums in `sums_`.
  template <int Count, class Pass>
  void sum(const char* label, const Pass& pass) const {
    sum_elements<Count>(space_, label, reduction_, v_.length, pass, StoreSums<Count>{sums_.data()});
  }

  CgResult report() const {
    return {state_.status, state_.iterations, state_.bb == 0 ? 0 : std::sqrt(state_.rr / state_.bb)};
  }

  Space space_;
  Communicator& ranks_;
  Product& product_;
  bool single_;
  Reduction<Space, double> reduction_;
  Kokkos::View<double*, PinnedSpace<Space>> sums_;
  std::vector<Array<Space, double>> storage_;
  RankVectors<Space> v_{};
  CgGuard<double> guard_;
  CgState<double> state_{};
  double next_pap_ = 0;
};

}  // namespace sparsemark::detail
