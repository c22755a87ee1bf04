#pragma once

#include <array>
#include "kernels/cg/passes.hpp"
#include "kernels/krylov/system.hpp"

namespace sparsemark::detail {

/// p = r + β p, Ap = Ar + β Ap, x += α p and r -= α Ap, adding to r·r. Nine values a row.
template <class Space>
struct WholeStep {
  using At = Elements<Space, double>;
  using Values = typename At::Values;

  double* x;
  double* r;
  double* p;
  double* ap;
  double* ar;
  double alpha;
  double beta;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, Values* sums) const {
    const Values old_r = at(r);
    const Values new_p = old_r + at(p) * beta;
    const Values new_ap = at(ar) + at(ap) * beta;
    const Values new_x = at(x) + new_p * alpha;
    const Values new_r = old_r + new_ap * -alpha;
    at.store(p, new_p);
    at.store(ap, new_ap);
    at.store(x, new_x);
    at.store(r, new_r);
    sums[0] += new_r * new_r;
  }
};

/// The CG of Chronopoulos and Gear (1989), without a preconditioner. It multiplies r instead of p, and gets Ap and p·Ap
/// by recurrence. So it has two passes, and sums across the ranks once.
template <class Matrix>
class SingleReductionCg {
 public:
  using Space = typename Matrix::Space;

  SingleReductionCg(const Space& space, const LinearSystem<Matrix>& system)
      : space_(space), system_(system), reduction_(space) {
    for (double** vector : {&step_.r, &step_.p, &step_.ap, &step_.ar}) {
      *vector = vectors_.emplace_back(zero_vector<Space, double>(space, "cg_vector", system.rows())).data();
    }
  }

  CgResult start(const double* b, double* x, double tolerance) {
    const Dot<Space, double> dot(space_);
    const typename Matrix::Input rhs(b, system_.rows());
    const double bb = system_.ranks().total(dot(space_, rhs, rhs));
    if (bb == 0) axpby(space_, system_.rows(), 1.0, b, 0.0, x);
    for (const auto& vector : vectors_) axpby(space_, system_.rows(), 1.0, b, 0.0, vector.data());
    system_.apply(space_, {-1, x, 1, step_.r});
    step_.x = x;
    state_ = State(tolerance);
    const auto [rr, rar] = take_step();  // With α = 0 it only sums.
    state_.take(State::Begin(), std::array{rr, rr, bb}.data());
    pap_ = rar;
    return state_.report();
  }

  CgResult iterate(std::int64_t count) {
    for (; count > 0 && state_.running(); --count) {
      state_.take(State::Curvature(), &pap_);
      if (!state_.stepping) break;
      const auto [rr, rar] = take_step();
      state_.take(State::Residual(), std::array{rr, rr}.data());
      pap_ = rar - state_.beta * rr / state_.alpha;
    }
    return state_.report();
  }

  std::int64_t moved_bytes() const { return system_.moved_bytes() + system_.dot_bytes() + 9 * 8 * system_.rows(); }

 private:
  using State = CgState<double>;

  /// Returns r·r and r·Ar over all ranks.
  std::array<double, 2> take_step() {
    step_.alpha = state_.alpha;
    step_.beta = state_.beta;
    sum_elements<1>(space_, "sparsemark::cg::step", reduction_, system_.rows(), step_, StoreSums<double>{&sums_(0)});
    system_.multiply_dot(space_, reduction_, step_.r, step_.ar, StoreSums<double>{&sums_(1)});
    space_.fence();
    std::array sums{sums_(0), sums_(1)};
    system_.ranks().sum(sums.data(), 2);
    return sums;
  }

  Space space_;
  const LinearSystem<Matrix>& system_;
  Reduction<Space, double> reduction_;
  Kokkos::View<double*, PinnedSpace<Space>> sums_{"sparsemark::cg_sums", 2};
  std::vector<Array<Space, double>> vectors_;
  WholeStep<Space> step_{};
  State state_;
  double pap_ = 0;
};

}  // namespace sparsemark::detail
