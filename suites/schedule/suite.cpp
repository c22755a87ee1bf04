#include <cmath>

#include "harness/device/matrix.hpp"
#include "harness/verify.hpp"
#include "suites/inputs.hpp"
#include "suites/schedule/baseline.hpp"
#include "suites/schedule/products.hpp"
#include "suites/suites.hpp"

namespace sparsemark::detail {
namespace {

using SerialProduct = void (*)(const HostCsr&, const double*, double*);

constexpr std::pair<const char*, SerialProduct> baselines[] = {{"serial-unoptimised", serial_unoptimised},
                                                               {"serial-scalar", serial_scalar},
                                                               {"serial-vectorised", serial_vectorised}};

constexpr std::pair<const char*, Policy> policies[] = {{"static", Policy::even_rows},
                                                       {"dynamic", Policy::dynamic},
                                                       {"guided", Policy::guided},
                                                       {"nnz-balanced", Policy::even_entries},
                                                       {"merge", Policy::merge}};

struct Input {
  explicit Input(HostMatrix matrix) : host(std::move(matrix)) {}

  HostMatrix host;
  device::Matrix arrays{host};
  HostCsr a{host.rows, arrays.narrow_offsets(), arrays.columns.get(), arrays.values.get()};
  HostArray<double> x = random_vector(host.cols, 1);
  Expected expected = expected_product(host, 1, x, 0, {});
};

/// `run` owns y.
Prepared prepared_product(const Input& in, HostArray<double>& y, const std::function<void()>& run) {
  const double bytes = in.arrays.product_bytes();
  return {{2.0 * in.arrays.entries, bytes, bytes, bytes}, run, [&in, &y, run] {
            std::fill(y.begin(), y.end(), NAN);
            run();
            return compare(y, in.expected);
          }};
}

Prepared prepare_baseline(SerialProduct product, const Input& in) {
  const auto y = std::make_shared<HostArray<double>>(in.a.rows);
  return prepared_product(in, *y, [product, y, &in] { product(in.a, in.x.data(), y->data()); });
}

Prepared prepare_policy(Policy policy, const Input& in) {
  const auto product = std::make_shared<ScheduledProduct>(policy, in.a, in.x.data());
  Prepared prepared = prepared_product(in, product->y(), [product] { product->run(); });
  prepared.counters = [product] {
    std::vector<Imbalance> runs(5);
    std::generate(runs.begin(), runs.end(), [&] { return product->imbalance(); });
    std::sort(runs.begin(), runs.end(), [](const Imbalance& a, const Imbalance& b) { return a.time < b.time; });
    const Imbalance& median = runs[runs.size() / 2];
    return Counters{{"imbalance_entries", median.entries}, {"imbalance_time", median.time}};
  };
  return prepared;
}

}  // namespace

std::vector<Group> schedule_groups(const Settings& settings) {
  const std::vector<std::string> defaults =
      settings.full() ? std::vector<std::string>{"banded:n=14e6,width=3", "rmat:scale=22,degree=24"}
                      : std::vector<std::string>{"banded:n=3e6,width=3", "rmat:scale=20,degree=20"};
  std::vector<Group> groups;
  for (const auto& spec : matrices_of(settings, defaults, SetValues::unsymmetric)) {
    auto [group, input] = matrix_group<Input>("schedule", spec, settings);
    for (const auto& baseline : baselines) {
      if (settings.worker_threads != settings.threads.front()) break;
      group.cases.push_back(
          {"spmv", baseline.first, false, [baseline, in = input] { return prepare_baseline(baseline.second, **in); }});
    }
    for (const auto& policy : policies) {
      group.cases.push_back(
          {"spmv", policy.first, false, [policy, in = input] { return prepare_policy(policy.second, **in); }});
    }
    groups.push_back(std::move(group));
  }
  return groups;
}

std::vector<int> schedule_threads(int cores) {
  std::vector<int> counts;
  for (int count = 1; count < cores; count += count < 4 ? 1 : count < 16 ? 2 : count < 32 ? 4 : 16)
    counts.push_back(count);
  counts.push_back(cores);
  return counts;
}

}  // namespace sparsemark::detail
