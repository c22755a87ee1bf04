#include <fmt/format.h>
#include <fmt/ranges.h>
#include <cmath>
#include <optional>

#include "harness/device/matrix.hpp"
#include "harness/results/text.hpp"
#include "harness/verify.hpp"
#include "suites/inputs.hpp"
#include "suites/schedule/baseline.hpp"
#include "suites/schedule/products.hpp"
#include "suites/suite.hpp"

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
    GroupOf<Input> group(spec, settings);
    const auto input = group.problem;
    for (const auto& baseline : baselines) {
      if (settings.worker_threads != settings.threads.front()) break;
      group.cases.push_back({"spmv",
                             baseline.first,
                             false,
                             [baseline, in = input] { return prepare_baseline(baseline.second, **in); },
                             {},
                             {Operation::product, {}, {}, true}});
    }
    for (const auto& policy : policies) {
      group.cases.push_back({"spmv",
                             policy.first,
                             false,
                             [policy, in = input] { return prepare_policy(policy.second, **in); },
                             {},
                             {Operation::product}});
    }
    groups.push_back(group);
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

namespace {

bool is_policy(const Row& row) { return !row.meaning.baseline; }

int most_threads(const Rows& rows) {
  int most = 0;
  for (const Row* row : rows) most = std::max(most, row->host_threads);
  return most;
}

/// The fewest threads that reach 90% of a policy's best bandwidth. Empty if only the most that were tried do, since
/// more might then have done better.
std::optional<int> saturation(const Rows& rows, const std::string& policy) {
  const double best = fastest_of(rows, policy)->seconds();
  int fewest = most_threads(rows);
  for (const Row* row : rows) {
    if (row->variant == policy && 0.9 * row->seconds() <= best) fewest = std::min(fewest, row->host_threads);
  }
  return fewest < most_threads(rows) ? std::optional(fewest) : std::nullopt;
}

std::string answer(const Rows& rows, const Row& best) {
  const int threads = best.host_threads;
  const auto tied =
      tied_with(best, rows, [&](const Row& row) { return is_policy(row) && row.host_threads == threads; });
  std::string text = fmt::format("On {}, {} {} at {} GB/s", counted(threads, "thread"), fmt::join(tied, " and "),
                                 tied.size() > 1 ? "tie" : "is fastest",
                                 three_digits(best.work.effective_bytes / best.seconds() / 1e9));
  const Row* even =
      fastest(rows, [&](const Row& row) { return row.variant == "static" && row.host_threads == threads; });
  if (even != nullptr && even != &best) text += fmt::format(", {:.2f}x static", even->seconds() / best.seconds());
  if (const double* speedup = best.figures.find("parallel_speedup")) text += fmt::format(", {:.1f}x serial", *speedup);
  if (const double* enough = best.figures.find("saturation_threads")) {
    text += fmt::format("; its bandwidth saturates at {}", static_cast<int>(*enough));
  } else if (fastest(rows, [&](const Row& row) { return row.host_threads < threads; }) != nullptr) {
    text += "; its bandwidth has not saturated";
  }
  const Row* plain = fastest_of(rows, "serial-unoptimised");
  const Row* scalar = fastest_of(rows, "serial-scalar");
  const Row* vectorised = fastest_of(rows, "serial-vectorised");
  if (plain == nullptr || scalar == nullptr || vectorised == nullptr) return text + ".";
  return text + fmt::format(". On one core, optimised code is {:.1f}x unoptimised, and vectorised is {:.2f}x that.",
                            plain->seconds() / scalar->seconds(), scalar->seconds() / vectorised->seconds());
}

}  // namespace

void conclude_schedule(const Review& review) {
  for (const auto& [matrix, rows] : review.by_matrix()) {
    const Row* serial = fastest_of(rows, "serial-scalar");
    for (Row* row : rows) {
      if (!is_policy(*row)) continue;
      if (const auto threads = saturation(rows, row->variant)) row->figures["saturation_threads"] = *threads;
      if (serial == nullptr) continue;
      const double speedup = serial->seconds() / row->seconds();
      row->figures["parallel_speedup"] = speedup;
      row->figures["parallel_efficiency"] = speedup / row->host_threads;
    }
    const int most = most_threads(rows);
    const Row* best = fastest(rows, [&](const Row& row) { return is_policy(row) && row.host_threads == most; });
    if (best != nullptr) review.say(matrix, answer(rows, *best));
  }
}

Suite schedule_suite() {
  Suite suite("schedule", "how CPU threads should share the rows of a product", schedule_groups);
  suite.reorder = Response::follows;
  suite.on_gpu = false;
  suite.threads = schedule_threads;
  suite.conclude = conclude_schedule;
  return suite;
}

}  // namespace sparsemark::detail
