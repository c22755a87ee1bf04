#include "harness/device/space.hpp"
#include "kernels/cg/cg.hpp"
#include "kernels/cg/textbook.hpp"
#include "suites/variants.hpp"

namespace sparsemark::detail {
namespace {

using device::Space;

template <template <class> class Iteration, class Csr, class T = typename Csr::Scalar>
class OwnCg : public BasicCgSolver<T> {
 public:
  OwnCg(const device::BasicMatrix<T>& a, Preconditioner preconditioner)
      : work_(Space(), device::views_of<Csr>(a), preconditioner), iteration_(Space(), work_) {}

  CgResult start(const T* b, T* x, double tolerance) override { return iteration_.start(b, x, tolerance); }
  CgResult iterate(std::int64_t count) override { return iteration_.iterate(count); }
  double moved_bytes() const override { return iteration_.moved_bytes(); }
  double product_bytes() const override { return work_.plan.moved_bytes(); }
  std::string plan() const override { return work_.plan.description(); }

 private:
  CgWorkspace<Csr> work_;
  Iteration<Csr> iteration_;
};

template <template <class> class Iteration, class T>
std::unique_ptr<BasicCgSolver<T>> make(const device::BasicMatrix<T>& a, Preconditioner preconditioner) {
  if (a.wide) return std::make_unique<OwnCg<Iteration, device::WidestCsr<T>>>(a, preconditioner);
  return std::make_unique<OwnCg<Iteration, CsrMatrix<Space, T>>>(a, preconditioner);
}

template <class Csr>
class LibrarySolver : public SystemSolver {
 public:
  LibrarySolver(const device::Matrix& a, Preconditioner preconditioner)
      : rows_(a.rows), cg_(Space(), device::views_of<Csr>(a), preconditioner) {}

  CgResult solve(const double* b, double* x, const CgOptions& options) override {
    return cg_.solve(Space(), typename Csr::Input(b, rows_), typename Csr::Output(x, rows_), options);
  }
  std::string plan() const override { return cg_.description(); }

 private:
  std::int64_t rows_;
  Cg<Csr> cg_;
};

}  // namespace

std::unique_ptr<CgSolver> make_tuned_cg(const device::Matrix& a, Preconditioner preconditioner) {
  return make<FusedIteration, double>(a, preconditioner);
}

std::unique_ptr<SystemSolver> make_system_solver(const device::Matrix& a, Preconditioner preconditioner) {
  if (a.wide) return std::make_unique<LibrarySolver<device::WideCsr>>(a, preconditioner);
  return std::make_unique<LibrarySolver<device::Csr>>(a, preconditioner);
}

template <class T>
std::vector<BasicCgVariant<T>> own_cg_variants() {
  return {
      {"textbook", "separate calls on the tuned product; the host waits for each dot", make<SeparateIteration, T>},
      {"tuned", "three fused passes; the scalars stay on the device", make<FusedIteration, T>},
  };
}

template <class T>
device::BasicVector<T> inverse_diagonal(const device::BasicMatrix<T>& a, Preconditioner preconditioner) {
  if (preconditioner != Preconditioner::jacobi) return {};
  device::BasicVector<T> inverse(a.rows);
  invert_diagonal(Space(), device::views_of<CsrMatrix<Space, T>>(a), inverse.data());
  return inverse;
}

template <class T>
void multiply_elements(std::int64_t length, const T* x, const T* y, T* z) {
  multiply(Space(), length, x, y, z);
}

template std::vector<BasicCgVariant<double>> own_cg_variants<double>();
template std::vector<BasicCgVariant<float>> own_cg_variants<float>();
template device::BasicVector<double> inverse_diagonal(const device::BasicMatrix<double>&, Preconditioner);
template device::BasicVector<float> inverse_diagonal(const device::BasicMatrix<float>&, Preconditioner);
template void multiply_elements(std::int64_t, const double*, const double*, double*);
template void multiply_elements(std::int64_t, const float*, const float*, float*);

}  // namespace sparsemark::detail
