#pragma once

#include "kernels/vector/axpy.hpp"
#include "kernels/vector/dot.hpp"

namespace sparsemark::detail {

/// The vector kernels in the form that textbook CG calls them, for vectors of one length.
template <class Space, class Scalar>
class VectorCalls {
 public:
  VectorCalls(const Space& space, std::int64_t length) : space_(space), n_(length), dot_(space) {}

  Scalar dot(const Scalar* x, const Scalar* y) const { return dot_(space_, Input(x, n_), Input(y, n_)); }
  void axpy(Scalar alpha, const Scalar* x, Scalar* y) const {
    sparsemark::axpy(space_, alpha, Input(x, n_), Output(y, n_));
  }
  void xpby(const Scalar* x, Scalar beta, Scalar* y) const { axpby(space_, n_, Scalar(1), x, beta, y); }
  void copy(const Scalar* x, Scalar* y) const { xpby(x, 0, y); }
  void multiply(const Scalar* x, const Scalar* y, Scalar* z) const { detail::multiply(space_, n_, x, y, z); }

 private:
  using Input = Vector<Space, const Scalar>;
  using Output = Vector<Space, Scalar>;

  Space space_;
  std::int64_t n_;
  Dot<Space, Scalar> dot_;
};

}  // namespace sparsemark::detail
