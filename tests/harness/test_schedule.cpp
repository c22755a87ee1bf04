#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <random>

#include "kernels/spmv/host/schedule.hpp"

namespace sparsemark::detail {
namespace {

constexpr Policy policies[] = {Policy::even_rows, Policy::dynamic, Policy::guided, Policy::even_entries, Policy::merge};

/// One column of ones, so that a row's product is its length.
struct Lengths {
  /// Up to 40 rows or up to 2000; most of them empty for some seeds, and one of them huge for others.
  explicit Lengths(unsigned seed) {
    std::mt19937 random(seed);
    lengths.resize(seed == 0 ? 0 : random() % (seed % 2 == 0 ? 40 : 2000) / (seed % 5 == 0 ? 10 : 1));
    for (double& length : lengths) length = random() % 10 < seed % 11 ? 0 : random() % 9;
    if (seed % 3 == 0 && !lengths.empty()) lengths[random() % lengths.size()] = 50000;
    for (const double length : lengths) offsets.push_back(offsets.back() + static_cast<int>(length));
    columns.resize(offsets.back(), 0);
    values.resize(offsets.back(), 1);
  }

  HostCsr csr() const { return {static_cast<int>(lengths.size()), offsets.data(), columns.data(), values.data()}; }

  std::vector<double> lengths;
  std::vector<int> offsets{0};
  std::vector<int> columns;
  std::vector<double> values;
};

TEST(Schedule, EveryPolicyCoversEachRowAndEntryOnce) {
  const int before = host_thread_count();
  for (unsigned seed = 0; seed < 60; ++seed) {
    const Lengths a(seed);
    const int threads = 1 + static_cast<int>(seed % 7);
    omp_set_num_threads(threads);
    for (const Policy policy : policies) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", policy " << static_cast<int>(policy));
      Schedule schedule(policy, a.csr(), threads);
      std::vector<int> rows(a.lengths.size());
      std::vector<int> entries(a.values.size());
      const auto count = [](std::vector<int>& visits, int begin, int end) {
#pragma omp critical
        for (int i = begin; i < end; ++i) ++visits.at(i);
      };
      const auto row_end = [&](int row, int begin, int end) {
        count(rows, row, row + 1);
        count(entries, begin, end);
      };
      on_each_thread([&](int thread) {
        schedule.visit(a.csr(), thread, row_end, [&](int begin, int end) { count(entries, begin, end); });
      });
      EXPECT_EQ(rows, std::vector<int>(rows.size(), 1));
      EXPECT_EQ(entries, std::vector<int>(entries.size(), 1));

      const double x = 1;
      std::vector<double> y(rows.size(), NAN);
      schedule.multiply(a.csr(), &x, y.data());
      EXPECT_EQ(y, a.lengths);
    }
  }
  omp_set_num_threads(before);
}

TEST(Schedule, SharesAreAsEqualAsEachPolicyPromises) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    const Lengths a(seed);
    const int threads = 1 + static_cast<int>(seed * 7 % 64);
    const double entries = a.offsets.back();
    const double longest =
        std::accumulate(a.lengths.begin(), a.lengths.end(), 0.0, [](double p, double q) { return std::max(p, q); });
    const std::vector<Cut> merge = cuts_for(Policy::merge, a.csr(), threads);
    const std::vector<Cut> whole = cuts_for(Policy::even_entries, a.csr(), threads);
    for (int t = 0; t < threads; ++t) {
      const int items = merge[t + 1].row - merge[t].row + merge[t + 1].entry - merge[t].entry;
      EXPECT_NEAR(items, (entries + a.lengths.size()) / threads, 1) << seed;
      EXPECT_LE(whole[t].row, whole[t + 1].row) << seed;
      EXPECT_EQ(whole[t].entry, a.offsets[whole[t].row]) << seed;
      EXPECT_NEAR(whole[t + 1].entry - whole[t].entry, entries / threads, longest + 1) << seed;
    }
  }
}

}  // namespace
}  // namespace sparsemark::detail
