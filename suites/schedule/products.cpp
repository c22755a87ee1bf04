#include "suites/schedule/products.hpp"

#include <numeric>

#include "harness/timing.hpp"

namespace sparsemark::detail {
namespace {

double most_over_mean(const std::vector<double>& amounts) {
  const double total = std::accumulate(amounts.begin(), amounts.end(), 0.0);
  return total == 0 ? 1 : *std::max_element(amounts.begin(), amounts.end()) * amounts.size() / total;
}

}  // namespace

ScheduledProduct::ScheduledProduct(Policy policy, const HostCsr& source, const double* x)
    : schedule_(policy, source, host_thread_count()),
      offsets_(source.rows + std::size_t{1}),
      columns_(source.offsets[source.rows]),
      values_(columns_.size()),
      y_(source.rows),
      a_{source.rows, offsets_.data(), columns_.data(), values_.data()},
      x_(x) {
  const auto copy = [&](std::int32_t begin, std::int32_t end) {
    for (std::int32_t j = begin; j < end; ++j) {
      columns_[j] = source.columns[j];
      values_[j] = source.values[j];
    }
  };
  const auto copy_row = [&](std::int32_t row, std::int32_t begin, std::int32_t end) {
    offsets_[row + 1] = end;
    y_[row] = 0;
    copy(begin, end);
  };
  offsets_[0] = 0;
  on_each_thread([&](int thread) { schedule_.visit(source, thread, copy_row, copy); });
}

void ScheduledProduct::run() { schedule_.multiply(a_, x_, y_.data()); }

Imbalance ScheduledProduct::imbalance() {
  std::vector<double> entries(host_thread_count());
  std::vector<double> seconds(entries.size());
  schedule_.multiply(a_, x_, y_.data(), [&](int thread, const auto& work) {
    std::int64_t own = 0;
    const auto start = Clock::now();
    work([&](std::int32_t count) { own += count; });
    seconds[thread] = seconds_since(start);
    entries[thread] = static_cast<double>(own);
  });
  return {most_over_mean(entries), most_over_mean(seconds)};
}

}  // namespace sparsemark::detail
