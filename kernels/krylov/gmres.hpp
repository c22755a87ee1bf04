#pragma once

#include <array>
#include <cmath>
#include <limits>

#include "kernels/krylov/general.hpp"

namespace sparsemark::detail {

inline constexpr int gmres_restart = 40;

/// The Hessenberg matrix of one cycle, turned into a triangle by Givens rotations as its columns come.
template <class T>
struct GmresState : StoppingRule {
  using Scalar = T;
  static constexpr double epsilon = std::numeric_limits<Scalar>::epsilon();
  struct Restart {
    static constexpr int sums = 2;  ///< r·r and b·b
  };
  struct Projection {
    static constexpr int sums = 1;  ///< w·v, for the next vector of the basis
  };
  struct Norm {
    static constexpr int sums = 1;  ///< w·w
  };

  int columns = 0;
  int row = 0;            ///< in the column that is being formed
  Scalar projection = 0;  ///< the latest
  double norm = 0;        ///< of the latest vector of the basis, which is not yet divided by it
  double rr_at_restart = 0;
  double triangle[gmres_restart * (gmres_restart + 1) / 2] = {};
  double cosines[gmres_restart] = {};
  double sines[gmres_restart] = {};
  double rhs[gmres_restart + 1] = {};

  KOKKOS_FUNCTION double* column(int j) { return triangle + j * (j + 1) / 2; }

  KOKKOS_FUNCTION void take(Restart /*step*/, const Scalar* sums) {
    bb = sums[1];
    judge(sums[0]);
    stop_if(columns == gmres_restart && rr > 0.999 * rr_at_restart, CgStatus::stalled);
    rr_at_restart = rr;
    rhs[0] = norm = sqrt(rr);
    columns = 0;
  }

  KOKKOS_FUNCTION void take(Projection /*step*/, const Scalar* sums) { column(columns)[row++] = projection = sums[0]; }

  KOKKOS_FUNCTION void take(Norm /*step*/, const Scalar* sums) {
    const int j = columns;
    double* const h = column(j);
    double above = 0;
    for (int i = 0; i < j; ++i) {
      const double upper = cosines[i] * h[i] + sines[i] * h[i + 1];
      h[i + 1] = cosines[i] * h[i + 1] - sines[i] * h[i];
      h[i] = upper;
      above += magnitude(upper);
    }
    row = 0;
    norm = sqrt(static_cast<double>(sums[0]));
    const double pivot = sqrt(h[j] * h[j] + sums[0]);
    ++iterations;
    stop_if(!is_finite(pivot), CgStatus::breakdown);
    stop_if(pivot <= 16 * epsilon * above, CgStatus::stalled);  // The new vector adds nothing.
    if (!running()) return;
    cosines[j] = h[j] / pivot;
    sines[j] = norm / pivot;
    h[j] = pivot;
    rhs[j + 1] = -sines[j] * rhs[j];
    rhs[j] *= cosines[j];
    ++columns;
    judge(rhs[j + 1] * rhs[j + 1]);
  }
};

/// Takes the last projection out of w, and adds to w·next; or to w·w, if there is no next. Four values a row.
template <class Space, class Scalar>
struct Orthogonalise {
  using At = Elements<Space, Scalar>;
  Weigh<Space, Scalar> weigh;
  const GmresState<Scalar>* state;
  Scalar* w;
  const Scalar* last;  ///< null at first
  const Scalar* next;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Values* sums) const {
    auto rest = at(w);
    if (last != nullptr) at.store(w, rest = rest + at(last) * -state->projection);
    sums[0] += weigh(at, rest) * weigh(at, next == nullptr ? rest : at(next));
  }
};

/// Restarted GMRES with modified Gram-Schmidt, in the flexible form (Saad, 1993), which allows a preconditioner that
/// rounds to float. It allocates up to two vectors for each step of a cycle, as it comes to need them.
template <class Matrix, class State = GmresState<typename Matrix::Scalar>>
class GmresIteration : public GeneralIteration<Matrix, State> {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;
  using GeneralIteration<Matrix, State>::GeneralIteration;

  CgResult start(const Scalar* b, Scalar* x, double tolerance) {
    b_ = b;
    x_ = x;
    state_ = State();
    state_.squared_tolerance = tolerance * tolerance;
    this->scalars_.set(this->space_, state_);
    restart();
    return state_.report();
  }

  CgResult iterate(std::int64_t count, const Progress& progress) {
    while (count > 0 && state_.running()) {
      for (; count > 0 && state_.running() && state_.columns < gmres_restart; --count) {
        extend_basis();
        if (progress) progress(state_.report());
      }
      update_x();
      if (state_.running()) restart();
    }
    return state_.report();
  }

 private:
  void restart() { state_ = this->template take_residual<typename State::Restart>(b_, x_, this->vector(basis_[0])); }

  void extend_basis() {
    const int j = state_.columns;
    Scalar* const v = basis_[j].data();
    Scalar* const w = this->vector(basis_[j + 1]);
    axpby<Space, Scalar>(this->space_, this->system_.rows(), static_cast<Scalar>(1 / state_.norm), v, 0, v);
    directions_[j] = this->multiply(v, preconditioned_[j], w);
    const auto against = [&](int i) {
      return Orthogonalise<Space, Scalar>{this->weigh_, this->scalars_.on_device(), w,
                                          i > 0 ? basis_[i - 1].data() : nullptr, i <= j ? basis_[i].data() : nullptr};
    };
    for (int i = 0; i <= j; ++i)
      this->template sum<typename State::Projection>("sparsemark::gmres::project", against(i));
    this->template sum<typename State::Norm>("sparsemark::gmres::project", against(j + 1));
    state_ = this->scalars_.look(this->space_);
  }

  /// Back substitution, on the host's copy of the state.
  void update_x() {
    for (int j = state_.columns - 1; j >= 0; --j) {
      const double y = state_.rhs[j] / state_.column(j)[j];
      for (int i = 0; i < j; ++i) state_.rhs[i] -= state_.column(j)[i] * y;
      axpby<Space, Scalar>(this->space_, this->system_.rows(), static_cast<Scalar>(y), directions_[j], 1, x_);
    }
  }

  std::array<Array<Space, Scalar>, gmres_restart + 1> basis_;
  std::array<Array<Space, Scalar>, gmres_restart> preconditioned_;
  std::array<const Scalar*, gmres_restart> directions_{};
  const Scalar* b_ = nullptr;
  Scalar* x_ = nullptr;
  State state_;
};

}  // namespace sparsemark::detail
