#pragma once
// What a variant of each kernel offers, ours or a peer's. Pointers are to device memory. Calls are queued on the
// device's stream; only those that return a result wait. T is double or float.

#include <functional>
#include <memory>
#include <string>

#include "harness/device/matrix.hpp"
#include "kernels/cg/solve.hpp"

namespace sparsemark::detail {

template <class T>
class BasicSpmvOperator {
 public:
  virtual ~BasicSpmvOperator() = default;

  /// y = αAx + βy
  virtual void apply(T alpha, const T* x, T beta, T* y) = 0;
  /// The least that this layout must move in a product with β = 0.
  virtual double moved_bytes() const = 0;
  /// What the set-up chose, if it had a choice.
  virtual std::string plan() const { return {}; }
};

/// For vectors of the length given to the factory.
template <class T>
class BasicVectorOperators {
 public:
  virtual ~BasicVectorOperators() = default;

  virtual T dot(const T* x, const T* y) = 0;
  /// y += αx
  virtual void axpy(T alpha, const T* x, T* y) = 0;
  /// y = x + βy
  virtual void xpby(const T* x, T beta, T* y) = 0;
  /// y = x
  virtual void copy(const T* x, T* y) = 0;
  /// Values that `xpby` moves for each element beyond the least, three.
  virtual int extra_xpby_values() const { return 0; }
};

/// An iteration as kernels/cg/solve.hpp describes it.
template <class T>
class BasicCgSolver {
 public:
  virtual ~BasicCgSolver() = default;

  virtual CgResult start(const T* b, T* x, double tolerance) = 0;
  virtual CgResult iterate(std::int64_t count) = 0;
  /// The least that one iteration must move.
  virtual double moved_bytes() const = 0;
  /// The part of that which the product moves.
  virtual double product_bytes() const = 0;
  virtual std::string plan() const = 0;
};

/// The library's whole solve, for the `solve` command.
class SystemSolver {
 public:
  virtual ~SystemSolver() = default;

  virtual CgResult solve(const double* b, double* x, const CgOptions& options) = 0;
  virtual std::string plan() const = 0;
};

template <class Factory>
struct Variant {
  std::string name;
  std::string summary;
  /// Does all the set-up. Throws UnsupportedInput for what the variant cannot take. The matrix outlives the result.
  std::function<Factory> make;
  bool peer = false;
};

/// A Variant's `make` for a class whose constructor does the set-up.
template <class Class>
inline constexpr auto factory = [](const auto&... arguments) { return std::make_unique<Class>(arguments...); };

template <class T>
using BasicSpmvVariant = Variant<std::unique_ptr<BasicSpmvOperator<T>>(const device::BasicMatrix<T>&)>;
template <class T>
using BasicVectorVariant = Variant<std::unique_ptr<BasicVectorOperators<T>>(std::int64_t length)>;
template <class T>
using BasicCgVariant = Variant<std::unique_ptr<BasicCgSolver<T>>(const device::BasicMatrix<T>&, Preconditioner)>;

using SpmvOperator = BasicSpmvOperator<double>;
using VectorOperators = BasicVectorOperators<double>;
using CgSolver = BasicCgSolver<double>;
using SpmvVariant = BasicSpmvVariant<double>;
using VectorVariant = BasicVectorVariant<double>;
using CgVariant = BasicCgVariant<double>;

}  // namespace sparsemark::detail
