#include <fmt/format.h>
#include <cfloat>
#include <cmath>

#include "matrices/support/limits.hpp"
#include "matrices/support/parallel.hpp"
#include "operations/spmm/operation.hpp"

namespace sparsemark::detail {
namespace {

constexpr double alpha = -0.75;
constexpr double beta = 1.25;

template <class Element>
HostArray<double> vector_of(const SpmmOperation& product, std::int64_t length, int v, const Element& element) {
  HostArray<double> one(length);
  for_each_index(length,
                 [&](std::int64_t i) { one[i] = element(product.by_rows ? i * product.vectors + v : v * length + i); });
  return one;
}

/// From Ax to αAx + βy, with the bound that `expected_product` would give. That saves a second slow product.
void scale_and_add(Expected& expected, const HostMatrix& a, const HostArray<double>& y) {
  for_each_index(a.rows, [&](std::int64_t row) {
    const double roundings = a.offsets[row + 1] - a.offsets[row] + 4;
    expected.value[row] = alpha * expected.value[row] + beta * y[row];
    expected.bound[row] = std::abs(alpha) * expected.bound[row] + roundings * DBL_EPSILON * std::abs(beta * y[row]);
  });
}

/// `plain` is AX, and `general` is αAX + βY. X and the old Y have the same random values in memory, whichever way a
/// variant reads them.
Verdict check(const HostMatrix& a, const SpmmOperation& product, const HostArray<double>& plain,
              const HostArray<double>& general) {
  Verdict verdict;
  for (int v = 0; v < product.vectors && verdict.problem.empty(); ++v) {
    const auto x = vector_of(product, a.cols, v, [](std::int64_t at) { return random_value(1, at); });
    const auto old_y = vector_of(product, a.rows, v, [](std::int64_t at) { return random_value(2, at); });
    Expected expected = expected_product(a, 1, x, 0, {});
    const auto hold = [&](const HostArray<double>& y) {
      verdict =
          worse(verdict, compare(vector_of(product, a.rows, v, [&](std::int64_t at) { return y[at]; }), expected));
    };
    hold(plain);
    scale_and_add(expected, a, old_y);
    hold(general);
    if (!verdict.problem.empty()) verdict.problem = fmt::format("in vector {}, {}", v + 1, verdict.problem);
  }
  return verdict;
}

}  // namespace

SpmmProblem::SpmmProblem(HostMatrix matrix, int count) : host(std::move(matrix)), vectors(count) {
  if (8.0 * vectors * (3.0 * host.rows + host.cols) + 2 * a.bytes() > memory_bytes()) throw std::bad_alloc();
  x = device::Vector(random_vector(a.cols * vectors, 1));
  y = device::Vector(a.rows * vectors);
}

Prepared SpmmProblem::prepare(const Variant<SpmmOperation>& variant) const {
  const std::shared_ptr<SpmmOperation> product = variant.make(a, vectors);
  const auto run = [this, product] { product->apply(1, x.data(), 0, y.data()); };
  const auto verify = [this, product, run] {
    y.upload(random_vector(y.size(), 2));
    product->apply(alpha, x.data(), beta, y.data());
    const HostArray<double> general = y.download();
    y.fill(NAN);
    run();
    return check(host, *product, y.download(), general);
  };
  const Work work{2.0 * a.entries * vectors, product->csr_bytes(), product->moved_bytes(), product->moved_bytes()};
  Prepared prepared{work, run, verify, product->plan()};
  prepared.gains_from = product->gains_from();
  return prepared;
}

}  // namespace sparsemark::detail
