// sparsemark with some deliberately faulty variants added.

#include <unistd.h>

#include <csignal>
#include <optional>

#include "cli/commands.hpp"
#include "operations/cg/operation.hpp"
#include "operations/dense/operation.hpp"
#include "suites/suite.hpp"

namespace sparsemark::detail {

void add_faulty_ranks();

namespace {

using Apply = std::function<void(SpmvOperation<double>& right, const device::Matrix& a, double alpha, const double* x,
                                 double beta, double* y)>;

class Faulty : public SpmvOperation<double> {
 public:
  Faulty(const device::Matrix& a, Apply apply)
      : a_(a), right_(registry().of<SpmvOperation<double>>().front().make(a)), apply_(std::move(apply)) {}

  void apply(double alpha, const double* x, double beta, double* y) override { apply_(*right_, a_, alpha, x, beta, y); }
  double moved_bytes() const override { return right_->moved_bytes(); }

 private:
  const device::Matrix& a_;
  std::unique_ptr<SpmvOperation<double>> right_;
  Apply apply_;
};

void add(const char* name, const Apply& apply) {
  registry().of<SpmvOperation<double>>().push_back(
      {name, "faulty", [=](const device::Matrix& a) { return std::make_unique<Faulty>(a, apply); }});
}

/// Solves to a thousand times the tolerance, or gives up at once with a status.
class FaultyCg : public CgOperation<double> {
 public:
  FaultyCg(std::unique_ptr<CgOperation<double>> right, std::optional<CgStatus> excuse)
      : right_(std::move(right)), excuse_(excuse) {}

  CgResult start(const double* b, double* x, double tolerance) override { return right_->start(b, x, 1e3 * tolerance); }
  CgResult iterate(std::int64_t count) override {
    return excuse_ ? CgResult{*excuse_, count, 1} : right_->iterate(count);
  }
  double moved_bytes() const override { return right_->moved_bytes(); }
  double product_bytes() const override { return right_->product_bytes(); }
  std::string plan() const override { return right_->plan(); }

 private:
  std::unique_ptr<CgOperation<double>> right_;
  std::optional<CgStatus> excuse_;
};

void add_cg(const char* name, std::optional<CgStatus> excuse) {
  registry().of<CgOperation<double>>().push_back(
      {name, "faulty", [=](const device::Matrix& a, Preconditioner preconditioner) {
         return std::make_unique<FaultyCg>(make_tuned_cg(a, standard(preconditioner).name), excuse);
       }});
}

/// Off by a hundred roundings of a float.
class SlightlyOffInFloat : public SpmvOperation<float> {
 public:
  explicit SlightlyOffInFloat(const device::BasicMatrix<float>& a)
      : right_(registry().of<SpmvOperation<float>>().front().make(a)) {}

  void apply(float alpha, const float* x, float beta, float* y) override {
    right_->apply(alpha * 1.00001F, x, beta, y);
  }
  double moved_bytes() const override { return right_->moved_bytes(); }

 private:
  std::unique_ptr<SpmvOperation<float>> right_;
};

void add_faulty_variants() {
  registry().of<SpmvOperation<float>>().push_back({"slightly-off", "faulty", factory<SlightlyOffInFloat>});
  add_cg("stops-early", std::nullopt);
  add_cg("never-arrives", CgStatus::iteration_limit);
  add_cg("blames-the-matrix", CgStatus::not_positive_definite);
  add("slightly-off", [](auto& right, auto&, double alpha, auto* x, double beta, auto* y) {
    right.apply(alpha * (1 + 1e-12), x, beta, y);
  });
  add("ignores-beta", [](auto& right, auto&, double alpha, auto* x, double, auto* y) { right.apply(alpha, x, 0, y); });
  add("reads-old-y",
      [](auto& right, auto&, double alpha, auto* x, double beta, auto* y) { right.apply(alpha, x, beta + 1e-300, y); });
  add_gemm<double>(registry(), "drops-a-term", "",
                   [right = registry().of<GemmOperation<double>>().front().make()](Gemm<double> gemm) {
                     gemm.b.rows = --gemm.a.cols;
                     right(gemm);
                   });
  add("does-nothing", [](auto&&...) {});
  add("throws", [](auto&&...) { throw std::runtime_error("out of luck"); });
  // These two strike on a matrix of 13 rows.
  add("crashes", [](auto& right, auto& a, auto... operands) {
    if (a.rows == 13) std::raise(SIGKILL);
    right.apply(operands...);
  });
  add("kills-the-run", [](auto& right, auto& a, auto... operands) {
    if (a.rows == 13 && std::getenv("FAULTY_SPARES_THE_RUN") == nullptr) kill(getppid(), SIGKILL);
    right.apply(operands...);
  });
}

}  // namespace
}  // namespace sparsemark::detail

int main(int argc, char** argv) {
  sparsemark::detail::add_faulty_variants();
  sparsemark::detail::add_faulty_ranks();
  return sparsemark::detail::run_command_line({argv, argv + argc});
}
