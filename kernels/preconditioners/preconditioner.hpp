#pragma once
// What a preconditioner is, and Jacobi's, on which every solver can fall back.

#include <optional>

#include "kernels/krylov/stopping.hpp"
#include "kernels/krylov/system.hpp"

namespace sparsemark {

namespace detail {

/// z = M⁻¹r. Its constructor does the set-up, from a LinearSystem that outlives it. All ranks make each call.
template <class Space, class Scalar>
class AnyPreconditioner {
 public:
  virtual ~AnyPreconditioner() = default;

  /// Queued on `space`. r and z do not overlap, and z may hold anything.
  virtual void apply(const Space& space, const Scalar* r, Scalar* z) const = 0;

  /// The system has taken new values.
  virtual void update_values(const Space& space) = 0;

  // The work of one `apply`, on this rank.
  virtual std::int64_t moved_bytes() const = 0;
  virtual std::int64_t flops() const = 0;

  /// The memory that it keeps, if that is more than a few vectors.
  virtual std::int64_t held_bytes() const { return 0; }
  /// What the set-up made, if there is more to say than its name.
  virtual std::string description() const { return {}; }

  /// M⁻¹, if it is diagonal. A method then forms z inside its own passes, and never stores it.
  virtual std::optional<const Scalar*> as_diagonal() const { return std::nullopt; }
};

template <class Matrix>
using PreconditionerFor = AnyPreconditioner<typename Matrix::Space, typename Matrix::Scalar>;

/// Sets a preconditioner up, or returns null for none. Each has a public struct of its options that is such a function.
template <class Matrix>
using MakePreconditioner =
    std::function<std::unique_ptr<PreconditionerFor<Matrix>>(const typename Matrix::Space&, LinearSystem<Matrix>&)>;

template <class Matrix>
class JacobiPreconditioner : public PreconditionerFor<Matrix> {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  JacobiPreconditioner(const Space& space, LinearSystem<Matrix>& system)
      : system_(system), inverse_(system.inverse_diagonal_for(space, "Jacobi", system.definite)) {}

  void apply(const Space& space, const Scalar* r, Scalar* z) const override {
    multiply(space, system_.rows(), inverse_, r, z);
  }

  void update_values(const Space& space) override { system_.inverse_diagonal_for(space, "Jacobi", system_.definite); }
  std::int64_t moved_bytes() const override { return 3 * system_.rows() * sizeof(Scalar); }
  std::int64_t flops() const override { return system_.rows(); }
  std::optional<const Scalar*> as_diagonal() const override { return inverse_; }

 private:
  LinearSystem<Matrix>& system_;
  const Scalar* inverse_;
};

template <class Matrix>
MakePreconditioner<Matrix> maker_of(Preconditioner kind) {
  return [kind](const typename Matrix::Space& space, LinearSystem<Matrix>& system) {
    return kind == Preconditioner::jacobi ? std::make_unique<JacobiPreconditioner<Matrix>>(space, system) : nullptr;
  };
}

}  // namespace detail

}  // namespace sparsemark
