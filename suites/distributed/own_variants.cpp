#include <optional>

#include "harness/device/space.hpp"
#include "harness/profile.hpp"
#include "kernels/cg/refinement.hpp"
#include "kernels/distributed/cg.hpp"
#include "kernels/distributed/product.hpp"
#include "kernels/launch/fused_sum.hpp"
#include "kernels/spmv/choice.hpp"
#include "kernels/spmv/sliced.hpp"
#include "suites/distributed/variants.hpp"
#include "suites/variants.hpp"

namespace sparsemark::detail {
namespace {

using device::Csr;
using device::Space;

/// A block under the `tuned` plan. The type-erased plan cannot sum x·y as it goes, so where a dot is wanted and `tuned`
/// would slice the block, the sliced plan is held directly.
class Block {
 public:
  Block(const HostMatrix& host, bool with_dot) : a_(host), reduction_(Space()) {
    if (with_dot && !a_.wide) {
      const RowStatistics statistics = row_statistics(Space(), device::views_of(a_));
      const Method method = choose_method<Space>(statistics, Space().concurrency()).method;
      if (method == Method::sliced && statistics.long_row_entries == 0) {
        sliced_.emplace(Space(), device::views_of(a_), statistics);
        group_sums_ = allocate<Space, double>("group_sums", Summing::groups(sliced_->fusing_items()));
        return;
      }
    }
    tuned_ = make_tuned_spmv(a_);
  }

  void multiply(const double* x, double* y) {
    sliced_ ? sliced_->run(Space(), {1, x, 0, y}) : tuned_->apply(1, x, 0, y);
  }

  void multiply_dot(const double* x, double* y, double* result) {
    const Space space;
    if (sliced_) return sliced_->run(space, {1, x, 0, y}, Summing{space, reduction_, group_sums_.data(), {result}});
    multiply(x, y);
    dot_then(space, reduction_, a_.rows, x, y, StoreSum<double>{result});
  }

  double moved_bytes() const { return sliced_ ? sliced_->moved_bytes() : tuned_->moved_bytes(); }
  double dot_bytes() const { return sliced_ ? 0 : 16.0 * a_.rows; }
  std::string plan() const { return sliced_ ? sliced_->description() : tuned_->plan(); }
  const device::Matrix& matrix() const { return a_; }

 private:
  using Summing = SummingLauncher<Space, double, StoreSum<double>>;

  device::Matrix a_;
  Reduction<Space, double> reduction_;
  std::optional<Sliced<Csr>> sliced_;
  Array<Space, double> group_sums_;
  std::unique_ptr<SpmvOperator> tuned_;
};

/// The calls that an iteration makes, under the names that a profile gives them.
class ProfiledRanks : public Communicator {
 public:
  explicit ProfiledRanks(Communicator& ranks) : ranks_(ranks) {}

  void sum(double* values, int length) override {
    in_part("reduction", [&] { ranks_.sum(values, length); });
  }
  void start(const std::vector<Message>& sends, const std::vector<Message>& receives) override {
    in_part("halo", [&] { ranks_.start(sends, receives); });
  }
  void finish() override {
    in_part("halo", [&] { ranks_.finish(); });
  }
  bool takes_device_memory() const override { return ranks_.takes_device_memory(); }

 private:
  Communicator& ranks_;
};

struct OwnProduct : DistributedProduct {
  // The ranks plan the halo together, so that comes before the plans, which may not fit on one of them.
  OwnProduct(const MatrixPart& part, Communicator& all, const Blocks& blocks, bool with_dot)
      : ranks(all),
        halo(all, part.starts, blocks.ghosts),
        interior(blocks.interior, with_dot),
        border(blocks.border, false),
        split(Space(), interior, border, blocks.border_rows, {Space(), ranks, std::move(halo)}) {}

  void multiply(const double* x, double* y) override { split.multiply(x, y); }
  double moved_bytes() const override { return split.moved_bytes(); }
  std::string plan() const override { return interior.plan(); }

  ProfiledRanks ranks;
  HaloPlan halo;
  Block interior;
  Block border;
  SplitProduct<Space, Block> split;
};

using Iteration = DistributedIteration<Space, SplitProduct<Space, Block>>;

class OwnCg : public CgSolver {
 public:
  OwnCg(const MatrixPart& part, Communicator& ranks, bool single_reduction)
      : product_(part, ranks, split_into_blocks(part), true),
        iteration_(Space(), product_.ranks, product_.split, part.own.rows, single_reduction) {}

  CgResult start(const double* b, double* x, double tolerance) override { return iteration_.start(b, x, tolerance); }
  CgResult iterate(std::int64_t count) override { return iteration_.iterate(count); }
  double moved_bytes() const override { return iteration_.moved_bytes(); }
  double product_bytes() const override { return product_.moved_bytes(); }
  std::string plan() const override { return product_.plan(); }

 private:
  OwnProduct product_;
  Iteration iteration_;
};

class SolverOnRanks : public SystemSolver {
 public:
  SolverOnRanks(const MatrixPart& part, Communicator& ranks, Preconditioner preconditioner)
      : ranks_(ranks),
        product_(part, ranks, split_into_blocks(part), true),
        iteration_(Space(), ranks, product_.split, part.own.rows, false),
        refinement_(refinement_of(product_.interior.matrix(), preconditioner)) {}

  CgResult solve(const double* b, double* x, const CgOptions& options) override {
    return refinement_.solve(Space(), ranks_, iteration_, b, x, options);
  }
  std::string plan() const override { return product_.plan(); }

 private:
  static Refinement<Space, double> refinement_of(const device::Matrix& a, Preconditioner preconditioner) {
    if (a.wide) return {Space(), device::views_of<device::WideCsr>(a), preconditioner};
    return {Space(), device::views_of(a), preconditioner};
  }

  Communicator& ranks_;
  OwnProduct product_;
  Iteration iteration_;
  Refinement<Space, double> refinement_;
};

}  // namespace

std::unique_ptr<DistributedProduct> make_distributed_product(const MatrixPart& part, Communicator& ranks) {
  return std::make_unique<OwnProduct>(part, ranks, split_into_blocks(part), false);
}

std::unique_ptr<CgSolver> make_distributed_cg(const MatrixPart& part, Communicator& ranks, bool single_reduction) {
  return std::make_unique<OwnCg>(part, ranks, single_reduction);
}

std::unique_ptr<SystemSolver> make_system_solver(const MatrixPart& part, Communicator& ranks,
                                                 Preconditioner preconditioner) {
  return std::make_unique<SolverOnRanks>(part, ranks, preconditioner);
}

}  // namespace sparsemark::detail
