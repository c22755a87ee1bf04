#pragma once

#include <cmath>

#include "kernels/cg/solve.hpp"

namespace sparsemark::detail {

/// Values moved for each row in a textbook iteration, beside the product's.
constexpr int textbook_values_per_row(Preconditioner preconditioner) {
  return preconditioner == Preconditioner::jacobi ? 17 : 12;
}

/// CG as most programs write it: one call a step, with the host waiting for each dot. `Product` has apply(α, x, β, y),
/// and `Calls` has dot(x, y), axpy(α, x, y), xpby(x, β, y), copy(x, y) and multiply(x, y, z). All take pointers to
/// whole vectors, so any library fits.
template <class Product, class Calls, class Scalar>
class TextbookIteration {
 public:
  struct Vectors {
    Scalar* r;
    Scalar* p;
    Scalar* ap;
    const Scalar* inverse_diagonal;  ///< null without a preconditioner
  };

  TextbookIteration(Product& product, Calls& calls, const Vectors& vectors)
      : product_(product), calls_(calls), v_(vectors) {}

  CgResult start(const Scalar* b, Scalar* x, double tolerance) {
    x_ = x;
    bb_ = calls_.dot(b, b);
    threshold_ = tolerance * tolerance * bb_;
    if (bb_ == 0) calls_.copy(b, x);
    calls_.copy(b, v_.r);
    product_.apply(-1, x, 1, v_.r);
    result_ = {};
    calls_.copy(precondition(), v_.p);
    return result_;
  }

  CgResult iterate(std::int64_t count) {
    for (; count > 0 && result_.status == CgStatus::iteration_limit; --count) {
      product_.apply(1, v_.p, 0, v_.ap);
      const Scalar pap = calls_.dot(v_.p, v_.ap);  // 2 values a row
      if (!std::isfinite(pap) || pap <= 0) {
        result_.status = std::isfinite(pap) ? CgStatus::not_positive_definite : CgStatus::breakdown;
        break;
      }
      const Scalar old_rz = rz_;
      calls_.axpy(rz_ / pap, v_.p, x_);      // 3
      calls_.axpy(-rz_ / pap, v_.ap, v_.r);  // 3
      const Scalar* z = precondition();      // 1, or 6 with Jacobi
      calls_.xpby(z, rz_ / old_rz, v_.p);    // 3
      ++result_.iterations;
    }
    return result_;
  }

 private:
  /// Judges r, and returns z = M⁻¹r with r·z in `rz_`. Ap is no longer needed, so z takes its place.
  const Scalar* precondition() {
    rz_ = calls_.dot(v_.r, v_.r);
    result_.relative_residual = bb_ == 0 ? 0 : std::sqrt(rz_ / bb_);
    if (!std::isfinite(rz_ + bb_)) {
      result_.status = CgStatus::breakdown;
    } else if (rz_ <= threshold_) {
      result_.status = CgStatus::converged;
    }
    if (v_.inverse_diagonal == nullptr) return v_.r;
    calls_.multiply(v_.inverse_diagonal, v_.r, v_.ap);
    rz_ = calls_.dot(v_.r, v_.ap);
    return v_.ap;
  }

  Product& product_;
  Calls& calls_;
  Vectors v_;
  Scalar* x_ = nullptr;
  Scalar rz_ = 0;
  double bb_ = 0;
  double threshold_ = 0;
  CgResult result_;
};

}  // namespace sparsemark::detail
