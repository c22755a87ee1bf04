#pragma once

#include "kernels/cg/textbook_iteration.hpp"
#include "kernels/cg/workspace.hpp"
#include "kernels/vector/calls.hpp"

namespace sparsemark::detail {

template <class Matrix>
struct OwnProduct {
  using Scalar = typename Matrix::Scalar;

  typename Matrix::Space space;
  const CgWorkspace<Matrix>& work;

  void apply(Scalar alpha, const Scalar* x, Scalar beta, Scalar* y) const { work.multiply(space, alpha, x, beta, y); }
};

/// Textbook CG on our own kernels. It has the tuned solver's product, so the two differ by fusion and waiting alone.
template <class Matrix>
class SeparateIteration {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  SeparateIteration(const Space& space, const CgWorkspace<Matrix>& work)
      : product_{space, work},
        calls_(space, work.a.rows),
        iteration_(product_, calls_, {work.r.data(), work.p.data(), work.ap.data(), work.inverse_diagonal.data()}) {}
  SeparateIteration(const SeparateIteration&) = delete;
  SeparateIteration& operator=(const SeparateIteration&) = delete;

  CgResult start(const Scalar* b, Scalar* x, double tolerance) { return iteration_.start(b, x, tolerance); }
  CgResult iterate(std::int64_t count) { return iteration_.iterate(count); }

  std::int64_t moved_bytes() const {
    const CgWorkspace<Matrix>& work = product_.work;
    return work.plan.moved_bytes() + textbook_values_per_row(work.preconditioner) * work.a.rows * sizeof(Scalar);
  }

 private:
  OwnProduct<Matrix> product_;
  VectorCalls<Space, Scalar> calls_;
  TextbookIteration<OwnProduct<Matrix>, VectorCalls<Space, Scalar>, Scalar> iteration_;
};

}  // namespace sparsemark::detail
