#include "harness/device/space.hpp"
#include "kernels/spmv/spmv.hpp"
#include "suites/variants.hpp"

namespace sparsemark::detail {
namespace {

using device::Csr;
using device::Space;

template <template <class> class Plan>
class OwnSpmv : public SpmvOperator {
 public:
  explicit OwnSpmv(const device::Matrix& a) : a_(a), plan_(Space(), device::views_of(a)) {}

  void apply(double alpha, const double* x, double beta, double* y) override {
    plan_.apply(Space(), alpha, Csr::Input(x, a_.cols), beta, Csr::Output(y, a_.rows));
  }
  double moved_bytes() const override { return plan_.moved_bytes(); }
  std::string plan() const override { return plan_.description(); }

 private:
  const device::Matrix& a_;
  Plan<Csr> plan_;
};

}  // namespace

std::vector<SpmvVariant> own_spmv_variants() {
  return {
      {"csr-row", "a thread a row", factory<OwnSpmv<CsrRow>>},
      {"csr-vector", "several lanes a row", factory<OwnSpmv<CsrVector>>},
      {"csr-merge", "balanced on entries", factory<OwnSpmv<CsrMerge>>},
      {"tuned", "one of these or a sliced layout, chosen from the row lengths", factory<OwnSpmv<Spmv>>},
  };
}

}  // namespace sparsemark::detail
