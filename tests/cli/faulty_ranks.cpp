// Distributed products that go wrong on some ranks only.

#include <csignal>
#include <cstdlib>

#include "operations/distributed/operation.hpp"
#include "suites/suite.hpp"

namespace sparsemark::detail {
namespace {

using Multiply =
    std::function<void(DistributedProduct& right, int rank, std::int64_t rows, const double* x, double* y)>;

class FaultyProduct : public DistributedProduct {
 public:
  FaultyProduct(const MatrixPart& part, Communicator& ranks, Multiply multiply)
      : right_(registry().of<DistributedProduct>().front().make(part, ranks)),
        rank_(ranks.rank()),
        rows_(part.starts.back()),
        multiply_(std::move(multiply)) {}

  void multiply(const double* x, double* y) override { multiply_(*right_, rank_, rows_, x, y); }
  double moved_bytes() const override { return right_->moved_bytes(); }
  std::string plan() const override { return right_->plan(); }

 private:
  std::unique_ptr<DistributedProduct> right_;
  int rank_;
  std::int64_t rows_;
  Multiply multiply_;
};

void add(const char* name, const Multiply& multiply) {
  registry().of<DistributedProduct>().push_back({name, "faulty", [=](const MatrixPart& part, Communicator& ranks) {
                                                   return std::make_unique<FaultyProduct>(part, ranks, multiply);
                                                 }});
}

}  // namespace

void add_faulty_ranks() {
  add("wrong-on-one", [](auto& right, int rank, auto, auto* x, auto* y) {
    right.multiply(x, y);
    if (rank == 1) device::fill(y, 1, 0);
  });
  // The first rank is left waiting for its halo.
  add("deserts", [](auto& right, int rank, auto, auto* x, auto* y) {
    if (rank > 0) throw std::runtime_error("out of luck");
    right.multiply(x, y);
  });
  add("dies-on-one", [](auto& right, int rank, auto rows, auto* x, auto* y) {
    if (rank == 1 && rows == 13 && std::getenv("FAULTY_SPARES_THE_RUN") == nullptr) std::raise(SIGKILL);
    right.multiply(x, y);
  });
  registry().of<DistributedProduct>().push_back(
      {"throws-on-one", "faulty", [](const MatrixPart& part, Communicator& ranks) {
         auto product = registry().of<DistributedProduct>().front().make(part, ranks);
         if (ranks.rank() == 1) throw std::runtime_error("out of luck");
         return product;
       }});
}

}  // namespace sparsemark::detail
