#include "harness/profile.hpp"
#include "kernels/cg/single_reduction.hpp"
#include "kernels/distributed/border.hpp"
#include "operations/distributed/operation.hpp"
#include "operations/spmv/plans.hpp"

namespace sparsemark::detail {
namespace {

using device::Space;

/// The calls that a solver makes, those of an iteration under the names that a profile gives them.
class ProfiledRanks : public Communicator {
 public:
  explicit ProfiledRanks(Communicator& ranks) : ranks_(ranks) {}

  int rank() const override { return ranks_.rank(); }
  int count() const override { return ranks_.count(); }
  int count_on_node() const override { return ranks_.count_on_node(); }
  bool takes_device_memory() const override { return ranks_.takes_device_memory(); }
  void max(double* values, int length) override { ranks_.max(values, length); }
  void all_gather(const void* own, std::size_t bytes, void* all) override { ranks_.all_gather(own, bytes, all); }
  void sum(double* values, int length) override {
    in_part("reduction", [&] { ranks_.sum(values, length); });
  }
  void start(const std::vector<Message>& sends, const std::vector<Message>& receives) override {
    in_part("halo", [&] { ranks_.start(sends, receives); });
  }
  void finish() override {
    in_part("halo", [&] { ranks_.finish(); });
  }

 private:
  Communicator& ranks_;
};

std::vector<BorderEntry> border_entries(const Blocks& blocks) {
  const HostMatrix& a = blocks.border;
  std::vector<BorderEntry> entries;
  for (std::int32_t i = 0; i < a.rows; ++i) {
    for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k)
      entries.push_back({blocks.border_rows[i], a.columns[k], a.values[k]});
  }
  return entries;
}

struct OwnBorder {
  OwnBorder(Communicator& all, HaloPlan halo, const Blocks& blocks)
      : ranks(all),
        a(blocks.border),
        border(Space(), ranks, std::move(halo),
               a.wide ? tuned_plan(Space(), device::views_of<device::WideCsr>(a))
                      : tuned_plan(Space(), device::views_of(a)),
               blocks.border_rows, border_entries(blocks)) {}

  ProfiledRanks ranks;
  device::Matrix a;
  HaloBorder<Space> border;
};

template <class Csr>
struct OwnProduct : DistributedProduct {
  explicit OwnProduct(const RankRows& own)
      : rows(own), system(Space(), device::views_of<Csr>(rows.block), rows.border) {}

  void multiply(const double* x, double* y) override { system.apply(Space(), {1, x, 0, y}); }
  double moved_bytes() const override { return system.moved_bytes(); }
  std::string plan() const override { return system.plan().description(); }
  std::string gains_from() const override { return system.plan().gains_from(); }

  RankRows rows;
  LinearSystem<Csr> system;
};

template <class Csr>
struct OwnSingleReduction : CgOperation<double> {
  explicit OwnSingleReduction(const RankRows& own) : product(own) {}

  CgResult start(const double* b, double* x, double tolerance) override { return cg.start(b, x, tolerance); }
  CgResult iterate(std::int64_t count) override { return cg.iterate(count); }
  double moved_bytes() const override { return cg.moved_bytes(); }
  double product_bytes() const override { return product.moved_bytes(); }
  std::string plan() const override { return product.plan(); }
  std::string gains_from() const override { return product.gains_from(); }

  OwnProduct<Csr> product;
  SingleReductionCg<Csr> cg{Space(), product.system};
};

template <class Interface, template <class> class Own>
std::unique_ptr<Interface> make(const MatrixPart& part, Communicator& ranks) {
  const RankRows rows = upload_rows(part, ranks);
  if (rows.block.wide) return std::make_unique<Own<device::WideCsr>>(rows);
  return std::make_unique<Own<device::Csr>>(rows);
}

void offer(Registry& registry) {
  const auto tuned = [](const MatrixPart& part, Communicator& ranks) {
    const RankRows rows = upload_rows(part, ranks);
    return make_tuned_cg(rows.block, "none", rows.border);
  };
  registry.add<DistributedProduct>({"tuned", "the tuned plan on a rank's own columns, while the halo travels",
                                    make<DistributedProduct, OwnProduct>});
  registry.add<DistributedCg>({"tuned", "three fused passes, and two sums across the ranks", tuned});
  registry.add<DistributedCg>({"single-reduction", "two fused passes, and one sum across the ranks",
                               make<CgOperation<double>, OwnSingleReduction>});
}

}  // namespace

RankRows upload_rows(const MatrixPart& part, Communicator& ranks) {
  if (ranks.count() == 1) return {device::Matrix(part.own), nullptr};
  const Blocks blocks = split_into_blocks(part);
  // The ranks plan the halo together, so that comes before the arrays, which may not fit on one of them.
  const auto own = std::make_shared<OwnBorder>(ranks, HaloPlan(ranks, part.starts, blocks.ghosts), blocks);
  return {device::Matrix(blocks.interior), {own, &own->border}};
}

Provider distributed_operation() { return {{offer}}; }

}  // namespace sparsemark::detail
