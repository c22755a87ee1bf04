#pragma once

#include <cmath>

#include "kernels/krylov/general.hpp"

namespace sparsemark::detail {

/// BiCGStab's scalars. h is the shadow residual, s the residual after the first half of a step, v = AM⁻¹p and t =
/// AM⁻¹s.
template <class T>
struct BicgstabState : StoppingRule {
  using Scalar = T;
  struct Begin {
    static constexpr int sums = 2;  ///< r·r and b·b
  };
  struct Shadow {
    static constexpr int sums = 1;  ///< h·r, at the start
  };
  struct Alpha {
    static constexpr int sums = 1;  ///< h·v
  };
  struct Omega {
    static constexpr int sums = 3;  ///< t·s, t·t and s·s
  };
  struct Beta {
    static constexpr int sums = 2;  ///< r·r and h·r
  };

  double rho = 0;
  Scalar alpha = 0;
  Scalar omega = 0;
  Scalar beta = 0;

  KOKKOS_FUNCTION void take(Begin /*step*/, const Scalar* sums) {
    bb = sums[1];
    judge(sums[0]);
  }

  KOKKOS_FUNCTION void take(Shadow /*step*/, const Scalar* sums) { rho = sums[0]; }

  KOKKOS_FUNCTION void take(Alpha /*step*/, const Scalar* sums) {
    stop_if(sums[0] == 0, CgStatus::stalled);
    alpha = running() ? static_cast<Scalar>(rho / sums[0]) : 0;
  }

  /// An ω near 0 spoils the next ρ, so it is kept away from there (Sleijpen and van der Vorst, 1995).
  KOKKOS_FUNCTION void take(Omega /*step*/, const Scalar* sums) {
    const double tt = sums[1];
    const double least = 0.7 * sqrt(tt) * sqrt(static_cast<double>(sums[2]));
    const double size = greater<double>(magnitude(sums[0]), least);
    omega = running() && tt > 0 ? static_cast<Scalar>((sums[0] < 0 ? -size : size) / tt) : 0;
  }

  /// Its residual may rise a long way before it falls, so it is allowed more growth than CG's.
  KOKKOS_FUNCTION void take(Beta /*step*/, const Scalar* sums) {
    ++iterations;
    judge(sums[0]);
    stop_if(rr > 1e20 * bb, CgStatus::diverged);
    stop_if(omega == 0 || sums[1] == 0, CgStatus::stalled);
    beta = running() ? static_cast<Scalar>(sums[1] / rho * alpha / omega) : 0;
    rho = sums[1];
  }
};

/// One pass over BiCGStab's vectors for each of its steps.
template <class Space, class Scalar, class Step>
struct BicgstabPass {
  using State = BicgstabState<Scalar>;
  using At = Elements<Space, Scalar>;
  using Values = typename At::Values;

  Weigh<Space, Scalar> weigh;
  const State* state;
  const Scalar* shadow;
  const Scalar* v;  ///< or t
  Scalar* r;
  const Scalar* z_of_p = nullptr;
  const Scalar* z_of_s = nullptr;
  Scalar* x = nullptr;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, Values* sums) const { add(Step(), at, sums); }

  template <class ShadowOrAlpha>
  KOKKOS_FORCEINLINE_FUNCTION void add(ShadowOrAlpha /*step*/, const At& at, Values* sums) const {
    sums[0] += at(shadow) * weigh(at, at(v));
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(typename State::Omega /*step*/, const At& at, Values* sums) const {
    const Values t = weigh(at, at(v));
    const Values s = weigh(at, at(r));
    sums[0] += t * s;
    sums[1] += t * t;
    sums[2] += s * s;
  }

  /// x += α M⁻¹p + ω M⁻¹s and r = s − ω t.
  KOKKOS_FORCEINLINE_FUNCTION void add(typename State::Beta /*step*/, const At& at, Values* sums) const {
    const Values residual = at(r) + at(v) * -state->omega;
    at.store(x, at(x) + at(z_of_p) * state->alpha + at(z_of_s) * state->omega);
    at.store(r, residual);
    const Values weighted = weigh(at, residual);
    sums[0] += weighted * weighted;
    sums[1] += at(shadow) * weighted;
  }
};

/// s = r − α v in r's place or, if there is a p, p = r + β (p − ω v).
template <class Space, class Scalar>
struct BicgstabUpdate {
  const BicgstabState<Scalar>* state;
  const Scalar* v;
  Scalar* r;
  Scalar* p;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Elements<Space, Scalar>& at) const {
    if (p == nullptr) return at.store(r, at(r) + at(v) * -state->alpha);
    at.store(p, at(r) + (at(p) + at(v) * -state->omega) * state->beta);
  }
};

template <class Scalar>
struct FillShadow {
  std::int64_t first_row;
  Scalar* shadow;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    shadow[i] = static_cast<Scalar>(hashed_value(first_row + i));
  }
};

/// BiCGStab (van der Vorst, 1992). A step is two products and five passes. The shadow residual is a vector without a
/// pattern, since the usual choice, b, breaks down when b has only a few entries.
template <class Matrix, class State = BicgstabState<typename Matrix::Scalar>>
class BicgstabIteration : public GeneralIteration<Matrix, State> {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;
  using GeneralIteration<Matrix, State>::GeneralIteration;

  CgResult start(const Scalar* b, Scalar* x, double tolerance) {
    const std::int64_t rows = this->system_.rows();
    x_ = x;
    State state;
    state.squared_tolerance = tolerance * tolerance;
    this->scalars_.set(this->space_, state);
    for_each(this->space_, "sparsemark::bicgstab::shadow", rows,
             FillShadow<Scalar>{this->system_.first_row(), this->vector(shadow_)});
    state = this->template take_residual<typename State::Begin>(b, x, this->vector(r_));
    pass<typename State::Shadow>(r_.data());
    axpby<Space, Scalar>(this->space_, rows, 1, r_.data(), 0, this->vector(p_));
    return last_ = state.report();
  }

  CgResult iterate(std::int64_t count, const Progress& progress) {
    for (; count > 0 && last_.status == CgStatus::iteration_limit; --count) {
      const Scalar* const z_of_p = this->multiply(p_.data(), z_of_p_, this->vector(v_));
      pass<typename State::Alpha>(v_.data());
      update(nullptr);
      const Scalar* const z_of_s = this->multiply(r_.data(), z_of_s_, this->vector(t_));
      pass<typename State::Omega>(t_.data());
      pass<typename State::Beta>(t_.data(), z_of_p, z_of_s);
      update(p_.data());
      last_ = this->scalars_.look(this->space_).report();
      if (progress) progress(last_);
    }
    return last_;
  }

 private:
  template <class Step>
  void pass(const Scalar* v, const Scalar* z_of_p = nullptr, const Scalar* z_of_s = nullptr) {
    this->template sum<Step>("sparsemark::bicgstab::sums",
                             BicgstabPass<Space, Scalar, Step>{this->weigh_, this->scalars_.on_device(), shadow_.data(),
                                                               v, r_.data(), z_of_p, z_of_s, x_});
  }

  void update(Scalar* p) {
    for_elements<Scalar>(this->space_, "sparsemark::bicgstab::update", this->system_.rows(),
                         BicgstabUpdate<Space, Scalar>{this->scalars_.on_device(), v_.data(), r_.data(), p});
  }

  Array<Space, Scalar> shadow_, r_, p_, v_, t_, z_of_p_, z_of_s_;
  Scalar* x_ = nullptr;
  CgResult last_;
};

}  // namespace sparsemark::detail
