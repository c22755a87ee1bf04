#pragma once
// What a variant of each kernel offers, ours or a peer's. Pointers are to device memory. Calls are queued on the
// device's stream; only those that return a result wait.

#include <functional>
#include <memory>
#include <string>

#include "harness/device/matrix.hpp"
#include "kernels/cg/solve.hpp"

namespace sparsemark::detail {

class SpmvOperator {
 public:
  virtual ~SpmvOperator() = default;

  /// y = αAx + βy
  virtual void apply(double alpha, const double* x, double beta, double* y) = 0;
  /// The least that this layout must move in a product with β = 0.
  virtual double moved_bytes() const = 0;
  /// What the set-up chose, if it had a choice.
  virtual std::string plan() const { return {}; }
};

/// For vectors of the length given to the factory.
class VectorOperators {
 public:
  virtual ~VectorOperators() = default;

  virtual double dot(const double* x, const double* y) = 0;
  /// y += αx
  virtual void axpy(double alpha, const double* x, double* y) = 0;
  /// y = x + βy
  virtual void xpby(const double* x, double beta, double* y) = 0;
  /// y = x
  virtual void copy(const double* x, double* y) = 0;
  /// Values that `xpby` moves for each element beyond the least, three.
  virtual int extra_xpby_values() const { return 0; }
};

/// An iteration as kernels/cg/solve.hpp describes it.
class CgSolver {
 public:
  virtual ~CgSolver() = default;

  virtual CgResult start(const double* b, double* x, double tolerance) = 0;
  virtual CgResult iterate(std::int64_t count) = 0;
  /// The least that one iteration must move.
  virtual double moved_bytes() const = 0;
  /// The part of that which the product moves.
  virtual double product_bytes() const = 0;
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

using SpmvVariant = Variant<std::unique_ptr<SpmvOperator>(const device::Matrix&)>;
using VectorVariant = Variant<std::unique_ptr<VectorOperators>(std::int64_t length)>;
using CgVariant = Variant<std::unique_ptr<CgSolver>(const device::Matrix&, Preconditioner)>;

}  // namespace sparsemark::detail
