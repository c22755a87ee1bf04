#include <cmath>

#include "matrices/support/limits.hpp"
#include "operations/spmm/operation.hpp"

namespace sparsemark::detail {
namespace {

constexpr double alpha = -0.75;
constexpr double beta = 1.25;
constexpr std::uint64_t y_seed = 2;

/// X and the old Y have the same random values in memory, whichever way a variant reads them.
Strides strides_of(const SpmmOperation& product, std::int64_t length) {
  return product.by_rows ? Strides{product.vectors, 1} : Strides{1, length};
}

}  // namespace

SpmmProblem::SpmmProblem(HostMatrix matrix, int count) : host(std::move(matrix)), vectors(count) {
  if (8.0 * vectors * (2.0 * host.rows + 2.0 * host.cols) + 2 * a.bytes() > memory_bytes()) throw std::bad_alloc();
  host_x = random_vector(a.cols * vectors, 1);
  x = device::Vector(host_x);
  y = device::Vector(a.rows * vectors);
}

Prepared SpmmProblem::prepare(const Variant<SpmmOperation>& variant) const {
  const std::shared_ptr<SpmmOperation> product = variant.make(a, vectors);
  const auto run = [this, product] { product->apply(1, x.data(), 0, y.data()); };
  const auto verify = [this, product, run] {
    const auto check = [&](double of_product, double of_y) {
      return compare_products(host, vectors, of_product, host_x, strides_of(*product, a.cols), of_y, y_seed,
                              y.download(), strides_of(*product, a.rows));
    };
    y.upload(random_vector(y.size(), y_seed));
    product->apply(alpha, x.data(), beta, y.data());
    const Verdict general = check(alpha, beta);
    y.fill(NAN);
    run();
    return worse(check(1, 0), general);
  };
  const Work work{2.0 * a.entries * vectors, product->csr_bytes(), product->moved_bytes(), product->moved_bytes()};
  Prepared prepared{work, run, verify, product->plan()};
  prepared.gains_from = product->gains_from();
  return prepared;
}

}  // namespace sparsemark::detail
