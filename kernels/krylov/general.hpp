#pragma once
// The parts of a Krylov method for any nonsingular matrix.

#include "kernels/krylov/scalars.hpp"
#include "kernels/preconditioners/preconditioner.hpp"

namespace sparsemark::detail {

/// Equilibrates the rows inside a sum, so that a few heavy ones do not hide the others. Without weights it does
/// nothing.
template <class Space, class Scalar>
struct Weigh {
  using At = Elements<Space, Scalar>;

  explicit Weigh(const RowWeights<Scalar>& of = {}) : weights(of.values), unit(static_cast<Scalar>(1 / of.greatest)) {}

  KOKKOS_FORCEINLINE_FUNCTION typename At::Values operator()(const At& at, const typename At::Values& values) const {
    return weights == nullptr ? values : at(weights) * unit * values;
  }

  const Scalar* weights;
  Scalar unit;
};

/// Adds to r·r and b·b.
template <class Space, class Scalar>
struct AddSquares {
  using At = Elements<Space, Scalar>;
  Weigh<Space, Scalar> weigh;
  const Scalar* r;
  const Scalar* b;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Values* sums) const {
    sums[0] += weigh(at, at(r)) * weigh(at, at(r));
    sums[1] += weigh(at, at(b)) * weigh(at, at(b));
  }
};

/// What BiCGStab and GMRES share. Both are preconditioned on the right, so their residual is the system's own.
template <class Matrix, class State>
class GeneralIteration {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  GeneralIteration(const Space& space, const LinearSystem<Matrix>& system)
      : space_(space), system_(system), scalars_(space, system.ranks()) {}

  /// From the next start on. The preconditioner is null for none.
  void set_up(const Space& space, const PreconditionerFor<Matrix>* preconditioner, const Guard<Scalar>& /*guard*/,
              const RowWeights<Scalar>& weights) {
    space_ = space;
    preconditioner_ = preconditioner;
    weigh_ = Weigh<Space, Scalar>(weights);
  }

 protected:
  /// y = AM⁻¹v. Returns M⁻¹v, which is in `room` unless it is v.
  const Scalar* multiply(const Scalar* v, Array<Space, Scalar>& room, Scalar* y) {
    if (preconditioner_ != nullptr) {
      preconditioner_->apply(space_, v, vector(room));
      v = room.data();
    }
    system_.apply(space_, {1, v, 0, y});
    return v;
  }

  /// r = b − Ax, with the step that takes r·r and b·b.
  template <class Step>
  State take_residual(const Scalar* b, const Scalar* x, Scalar* r) {
    system_.apply(space_, {-1, x, 1, r, b});
    sum<Step>("sparsemark::residual_norm", AddSquares<Space, Scalar>{weigh_, r, b});
    return scalars_.look(space_);
  }

  template <class Step, class Term>
  void sum(const char* label, const Term& term) {
    scalars_.template sum<Step>(space_, label, system_.rows(), term);
  }

  /// Allocates it on first use.
  Scalar* vector(Array<Space, Scalar>& array) const {
    if (array.size() == 0) array = zero_vector<Space, Scalar>(space_, "krylov_vector", system_.rows());
    return array.data();
  }

  Space space_;
  const LinearSystem<Matrix>& system_;
  DeviceScalars<Space, State> scalars_;
  const PreconditionerFor<Matrix>* preconditioner_ = nullptr;
  Weigh<Space, Scalar> weigh_;
};

}  // namespace sparsemark::detail
