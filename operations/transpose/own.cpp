#include "kernels/spmv/transposed.hpp"
#include "operations/spmv/plans.hpp"
#include "operations/transpose/operation.hpp"

namespace sparsemark::detail {
namespace {

using device::Space;

template <class Csr>
class OwnTranspose : public SpmvOperation<double> {
 public:
  explicit OwnTranspose(const device::Matrix& a) : a_(a), plan_(Space(), device::views_of<Csr>(a)) {}

  void apply(double alpha, const double* x, double beta, double* y) override {
    plan_.apply(Space(), alpha, typename Csr::Input(x, a_.rows), beta, typename Csr::Output(y, a_.cols));
  }
  double moved_bytes() const override { return plan_.moved_bytes(); }
  double copy_bytes() const override { return plan_.held_bytes(); }
  std::string plan() const override { return plan_.description(); }
  std::string gains_from() const override { return plan_.gains_from(); }

 private:
  const device::Matrix& a_;
  TransposedSpmv<Csr> plan_;
};

class OnCopy : public SpmvOperation<double> {
 public:
  OnCopy(const SpmvVariant<double>& product, const device::Matrix& a) : copy_(a) {
    const auto made = std::make_shared<OwnedCsr<Space, double>>(transposed(Space(), device::views_of(a)));
    std::swap(copy_.rows, copy_.cols);
    copy_.offsets = {made, made->offsets.data()};
    copy_.columns = {made, made->columns.data()};
    copy_.values = {made, made->values.data()};
    product_ = product.make(copy_);
  }

  void apply(double alpha, const double* x, double beta, double* y) override { product_->apply(alpha, x, beta, y); }
  double moved_bytes() const override { return product_->moved_bytes(); }
  double copy_bytes() const override { return copy_.bytes(); }
  std::string plan() const override { return product_->plan(); }
  std::string gains_from() const override { return product_->gains_from(); }

 private:
  device::Matrix copy_;
  std::unique_ptr<SpmvOperation<double>> product_;
};

std::unique_ptr<SpmvOperation<double>> make_tuned(const device::Matrix& a) {
  if (a.wide) return std::make_unique<OwnTranspose<device::WideCsr>>(a);
  return std::make_unique<OwnTranspose<device::Csr>>(a);
}

void offer(Registry& registry) {
  registry.add<TransposeOperation>({"tuned", "the tuned product on a transposed copy", make_tuned});
}

}  // namespace

Variant<TransposeOperation> on_transposed_copy(const SpmvVariant<double>& product) {
  return {product.name + "-explicit", product.summary + ", on a transposed copy",
          [=](const device::Matrix& a) { return std::make_unique<OnCopy>(product, a); }, product.peer};
}

Provider transpose_operation() { return {{offer}}; }

}  // namespace sparsemark::detail
