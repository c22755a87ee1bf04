#include "operations/cg/textbook.hpp"

#include "harness/profile.hpp"
#include "operations/cg/operation.hpp"

namespace sparsemark::detail {
namespace {

template <class T>
class TextbookCg : public CgOperation<T> {
 public:
  TextbookCg(const SpmvVariant<T>& product, const VectorVariant<T>& vectors, const device::BasicMatrix<T>& a,
             Preconditioner preconditioner)
      : rows_(a.rows),
        product_(product.make(a)),
        vectors_(vectors.make(a.rows)),
        inverse_diagonal_(inverse_diagonal(a, preconditioner)),
        values_(standard(preconditioner).moved_values + vectors_->extra_xpby_values()) {}

  CgResult start(const T* b, T* x, double tolerance) override { return iteration_.start(b, x, tolerance); }
  CgResult iterate(std::int64_t count) override { return iteration_.iterate(count); }
  double moved_bytes() const override { return product_bytes() + 1.0 * sizeof(T) * values_ * rows_; }
  double product_bytes() const override { return product_->moved_bytes(); }
  std::string plan() const override { return product_->plan(); }
  std::string gains_from() const override { return product_->gains_from(); }

  // The iteration's calls, under the names that a profile gives them.
  void apply(T alpha, const T* x, T beta, T* y) const {
    in_part("product", [&] { product_->apply(alpha, x, beta, y); });
  }
  T dot(const T* x, const T* y) const {
    return in_part("dot", [&] { return vectors_->dot(x, y); });
  }
  void axpy(T alpha, const T* x, T* y) const {
    in_part("axpy", [&] { vectors_->axpy(alpha, x, y); });
  }
  void xpby(const T* x, T beta, T* y) const {
    in_part("xpby", [&] { vectors_->xpby(x, beta, y); });
  }
  void copy(const T* x, T* y) const {
    in_part("copy", [&] { vectors_->copy(x, y); });
  }
  void multiply(const T* x, const T* y, T* z) const {
    in_part("jacobi", [&] { multiply_elements(rows_, x, y, z); });
  }

 private:
  std::int64_t rows_;
  std::unique_ptr<SpmvOperation<T>> product_;
  std::unique_ptr<VectorOperation<T>> vectors_;
  device::BasicVector<T> r_{rows_};
  device::BasicVector<T> p_{rows_};
  device::BasicVector<T> ap_{rows_};
  device::BasicVector<T> inverse_diagonal_;
  int values_;
  TextbookIteration<TextbookCg, T> iteration_{*this, {r_.data(), p_.data(), ap_.data(), inverse_diagonal_.data()}};
};

}  // namespace

template <class T>
CgVariant<T> textbook_cg(const SpmvVariant<T>& product, const VectorVariant<T>& vectors) {
  return {product.name, "textbook CG on this product, with " + vectors.summary,
          [=](const device::BasicMatrix<T>& a, Preconditioner preconditioner) {
            return std::make_unique<TextbookCg<T>>(product, vectors, a, preconditioner);
          }};
}

template <class T>
void add_with_cg(Registry& registry, const SpmvVariant<T>& product, const VectorVariant<T>& vectors) {
  registry.add(product);
  registry.add(textbook_cg(product, vectors));
}

template CgVariant<double> textbook_cg(const SpmvVariant<double>&, const VectorVariant<double>&);
template CgVariant<float> textbook_cg(const SpmvVariant<float>&, const VectorVariant<float>&);
template void add_with_cg(Registry&, const SpmvVariant<double>&, const VectorVariant<double>&);
template void add_with_cg(Registry&, const SpmvVariant<float>&, const VectorVariant<float>&);

}  // namespace sparsemark::detail
