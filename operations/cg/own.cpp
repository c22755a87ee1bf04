#include "kernels/cg/iteration.hpp"
#include "operations/cg/operation.hpp"
#include "operations/solve/makers.hpp"
#include "operations/spmv/plans.hpp"

namespace sparsemark::detail {
namespace {

using device::Space;

template <class Csr, class T = typename Csr::Scalar>
class TunedCg : public CgOperation<T> {
 public:
  TunedCg(const device::BasicMatrix<T>& a, const std::string& preconditioner, std::shared_ptr<Border<T>> border)
      : a_(a),
        system_(Space(), device::views_of<Csr>(a), std::move(border)),
        preconditioner_(preconditioner_makers<Csr>().at(preconditioner)(Space(), system_)) {}

  CgResult start(const T* b, T* x, double tolerance) override { return iteration_.start(b, x, tolerance); }
  CgResult iterate(std::int64_t count) override { return iteration_.iterate(count); }
  double moved_bytes() const override { return iteration_.moved_bytes(); }
  double product_bytes() const override { return system_.moved_bytes(); }
  std::string plan() const override { return system_.plan().description(); }
  std::string gains_from() const override { return system_.plan().gains_from(); }

  Work added_work() const override {
    if (!preconditioner_ || preconditioner_->as_diagonal()) return {};
    return {1.0 * preconditioner_->flops(), 1.0 * preconditioner_->moved_bytes()};
  }

 private:
  device::BasicMatrix<T> a_;
  LinearSystem<Csr> system_;
  std::unique_ptr<PreconditionerFor<Csr>> preconditioner_;
  CgIteration<Csr> iteration_{Space(), system_, preconditioner_.get()};
};

template <class T>
void offer(Registry& registry) {
  const auto textbook = textbook_cg<T>({"", "", make_tuned_spmv<T>}, own_vector_variant<T>()).make;
  const auto tuned = [](const device::BasicMatrix<T>& a, Preconditioner kind) {
    return make_tuned_cg(a, standard(kind).name);
  };
  registry.add(CgVariant<T>{"textbook", "separate calls on the tuned product; the host waits for each dot", textbook});
  registry.add(CgVariant<T>{"tuned", "three fused passes; the scalars stay on the device", tuned});
}

}  // namespace

template <class T>
std::unique_ptr<CgOperation<T>> make_tuned_cg(const device::BasicMatrix<T>& a, const std::string& preconditioner,
                                              std::shared_ptr<Border<T>> border) {
  if (a.wide) return std::make_unique<TunedCg<device::WidestCsr<T>>>(a, preconditioner, std::move(border));
  return std::make_unique<TunedCg<CsrMatrix<Space, T>>>(a, preconditioner, std::move(border));
}

template <class T>
device::BasicVector<T> inverse_diagonal(const device::BasicMatrix<T>& a, Preconditioner preconditioner) {
  if (preconditioner == Preconditioner::none) return {};
  device::BasicVector<T> inverse(a.rows);
  a.wide ? invert_diagonal(Space(), device::views_of<device::WidestCsr<T>>(a), inverse.data())
         : invert_diagonal(Space(), device::views_of<CsrMatrix<Space, T>>(a), inverse.data());
  return inverse;
}

Provider cg_operation() { return {{offer<double>, offer<float>}}; }

template std::unique_ptr<CgOperation<double>> make_tuned_cg(const device::Matrix&, const std::string&,
                                                            std::shared_ptr<Border<double>>);
template std::unique_ptr<CgOperation<float>> make_tuned_cg(const device::BasicMatrix<float>&, const std::string&,
                                                           std::shared_ptr<Border<float>>);
template device::BasicVector<double> inverse_diagonal(const device::BasicMatrix<double>&, Preconditioner);
template device::BasicVector<float> inverse_diagonal(const device::BasicMatrix<float>&, Preconditioner);

}  // namespace sparsemark::detail
