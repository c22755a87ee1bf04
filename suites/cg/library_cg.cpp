#include "kernels/cg/textbook_iteration.hpp"
#include "suites/variants.hpp"

namespace sparsemark::detail {
namespace {

struct LibraryCalls {
  std::unique_ptr<VectorOperators> library;
  std::int64_t length;

  double dot(const double* x, const double* y) const { return library->dot(x, y); }
  void axpy(double alpha, const double* x, double* y) const { library->axpy(alpha, x, y); }
  void xpby(const double* x, double beta, double* y) const { library->xpby(x, beta, y); }
  void copy(const double* x, double* y) const { library->copy(x, y); }
  void multiply(const double* x, const double* y, double* z) const { multiply_elements(length, x, y, z); }
};

class LibraryCg : public CgSolver {
 public:
  LibraryCg(const SpmvVariant& product, const VectorVariant& vectors, const device::Matrix& a,
            Preconditioner preconditioner)
      : product_(product.make(a)),
        calls_{vectors.make(a.rows), a.rows},
        r_(a.rows),
        p_(a.rows),
        ap_(a.rows),
        inverse_diagonal_(preconditioner == Preconditioner::jacobi ? inverse_diagonal(a) : device::Vector()),
        vector_bytes_(8.0 * (textbook_values_per_row(preconditioner) + calls_.library->extra_xpby_values()) * a.rows),
        iteration_(*product_, calls_, {r_.data(), p_.data(), ap_.data(), inverse_diagonal_.data()}) {}

  CgResult start(const double* b, double* x, double tolerance) override { return iteration_.start(b, x, tolerance); }
  CgResult iterate(std::int64_t count) override { return iteration_.iterate(count); }
  double moved_bytes() const override { return product_bytes() + vector_bytes_; }
  double product_bytes() const override { return product_->moved_bytes(); }
  std::string plan() const override { return product_->plan(); }

 private:
  std::unique_ptr<SpmvOperator> product_;
  LibraryCalls calls_;
  device::Vector r_;
  device::Vector p_;
  device::Vector ap_;
  device::Vector inverse_diagonal_;
  double vector_bytes_;
  TextbookIteration<SpmvOperator, LibraryCalls, double> iteration_;
};

}  // namespace

CgVariant library_cg_variant(const SpmvVariant& product, const VectorVariant& vectors) {
  return {product.name, "textbook CG on this product, with " + vectors.summary,
          [=](const device::Matrix& a, Preconditioner preconditioner) {
            return std::make_unique<LibraryCg>(product, vectors, a, preconditioner);
          }};
}

}  // namespace sparsemark::detail
