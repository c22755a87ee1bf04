#pragma once

#include "matrices/errors.hpp"
#include "operations/cg/operation.hpp"

namespace sparsemark::detail {

/// The product through the "generic" interface that cuSPARSE and hipSPARSE share. Descriptors, the buffer and the
/// preprocessing are made once. `Api` wraps one library's names.
template <class Api, class T = typename Api::Scalar>
class GenericSpmv : public SpmvOperation<T> {
 public:
  using Algorithm = typename Api::Algorithm;

  GenericSpmv(const device::BasicMatrix<T>& a, Algorithm algorithm)
      : GenericSpmv(a, Api::csr(with_entries(a)), algorithm, a.product_bytes()) {}

  /// For a matrix in any format, which `matrix` describes and keeps alive.
  GenericSpmv(const device::BasicMatrix<T>& a, typename Api::Matrix matrix, Algorithm algorithm, double bytes)
      : matrix_(std::move(matrix)), algorithm_(algorithm), bytes_(bytes) {
    const device::BasicVector<T> x(a.cols);
    const device::BasicVector<T> y(a.rows);
    x_ = Api::vector(x);
    y_ = Api::vector(y);
    buffer_ = device::allocate(Api::buffer_bytes(matrix_, x_, y_, algorithm_));
    Api::preprocess(matrix_, x_, y_, algorithm_, buffer_.get());
    device::fence();
  }

  void apply(T alpha, const T* x, T beta, T* y) override {
    Api::point(x_, const_cast<T*>(x));
    Api::point(y_, y);
    Api::multiply(alpha, matrix_, x_, beta, y_, algorithm_, buffer_.get());
  }

  double moved_bytes() const override { return bytes_; }

  static const device::BasicMatrix<T>& with_entries(const device::BasicMatrix<T>& a) {
    if (a.entries == 0) throw UnsupportedInput("the library takes no matrix without entries");
    return a;
  }

 private:
  typename Api::Matrix matrix_;
  typename Api::Vector x_;
  typename Api::Vector y_;
  Algorithm algorithm_;
  std::shared_ptr<void> buffer_;
  double bytes_;
};

template <class Api, class T = typename Api::Scalar>
SpmvVariant<T> generic_csr_variant(const char* name, const char* summary, typename Api::Algorithm algorithm) {
  return {name, summary,
          [=](const device::BasicMatrix<T>& a) { return std::make_unique<GenericSpmv<Api>>(a, algorithm); }};
}

}  // namespace sparsemark::detail
