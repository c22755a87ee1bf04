#include "harness/device/space.hpp"
#include "kernels/spmv/csr_merge.hpp"
#include "kernels/spmv/csr_row.hpp"
#include "operations/spmv/operation.hpp"
#include "operations/spmv/plans.hpp"

namespace sparsemark::detail {
namespace {

using device::Space;

template <template <class> class Plan, class Csr, class T = typename Csr::Scalar>
class OwnSpmv : public SpmvOperation<T> {
 public:
  explicit OwnSpmv(const device::BasicMatrix<T>& a) : a_(a), plan_(space_, device::views_of<Csr>(a)) {}

  void apply(T alpha, const T* x, T beta, T* y) override {
    plan_.apply(space_, alpha, typename Csr::Input(x, a_.cols), beta, typename Csr::Output(y, a_.rows));
  }
  double moved_bytes() const override { return plan_.moved_bytes(); }
  std::string plan() const override { return plan_.description(); }
  std::string gains_from() const override { return plan_.gains_from(); }

 private:
  Space space_;
  const device::BasicMatrix<T>& a_;
  Plan<Csr> plan_;
};

template <template <class> class Plan, class T>
std::unique_ptr<SpmvOperation<T>> make(const device::BasicMatrix<T>& a) {
  if (a.wide) return std::make_unique<OwnSpmv<Plan, device::WidestCsr<T>>>(a);
  return std::make_unique<OwnSpmv<Plan, CsrMatrix<Space, T>>>(a);
}

/// Each runs anywhere, but is slow on the other kind of device.
template <bool Gpu, class T>
SpmvVariant<T> irregular_variant() {
  if constexpr (Gpu) {
    return {"packed", "a copy in tiles of equal entries, with compressed indices", make<Packed, T>};
  } else {
    return {"swept", "a copy in blocks of rows, each stored by column", make<Swept, T>};
  }
}

template <class T>
void offer(Registry& registry) {
  for (const SpmvVariant<T>& variant : std::vector<SpmvVariant<T>>{
           {"csr-row", "a thread a row", make<CsrRow, T>},
           {"csr-vector", "several lanes a row", make<CsrVector, T>},
           {"csr-merge", "balanced on entries", make<CsrMerge, T>},
           {"sliced", "a copy in slices of rows, with compressed indices", make<Sliced, T>},
           irregular_variant<on_gpu<Space>, T>(),
           {"tuned", "one of these, chosen from the row lengths and a sample of the columns", make_tuned_spmv<T>}}) {
    registry.add(variant);
  }
}

}  // namespace

std::pair<std::string, std::string> tuned_choice(const HostMatrix& a, std::int64_t threads) {
  using Csr = device::WideCsr;
  const RowStatistics statistics = row_statistics_on_host(
      Csr{a.rows, a.cols, decltype(Csr::offsets)(a.offsets.data(), a.rows + 1),
          decltype(Csr::columns)(a.columns.data(), a.entries()), decltype(Csr::values)(a.values.data(), a.entries())});
  const MethodChoice choice = choose_method<Space>(statistics, threads);
  return {method_names[static_cast<int>(choice.method)], choice.reason};
}

template <class T>
std::unique_ptr<SpmvOperation<T>> make_tuned_spmv(const device::BasicMatrix<T>& a) {
  return make<Spmv, T>(a);
}

Provider spmv_operation() { return {{offer<double>, offer<float>}}; }

template std::unique_ptr<SpmvOperation<double>> make_tuned_spmv(const device::Matrix&);
template std::unique_ptr<SpmvOperation<float>> make_tuned_spmv(const device::BasicMatrix<float>&);
template PlanFor<device::Csr> tuned_plan(const Space&, const device::Csr&);
template PlanFor<device::WideCsr> tuned_plan(const Space&, const device::WideCsr&);
template PlanFor<device::WidestCsr<float>> tuned_plan(const Space&, const device::WidestCsr<float>&);

}  // namespace sparsemark::detail
