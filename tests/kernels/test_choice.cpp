#include <gtest/gtest.h>

#include <random>

#include "kernels/spmv/choice.hpp"
#include "kernels/spmv/packed.hpp"
#include "tests/kernels/on_device.hpp"

namespace sparsemark::test {
namespace {

using detail::Method;
using detail::RowStatistics;
using Matrix = CsrMatrix<Space, double>;

RowStatistics statistics_of(const Rows& a) { return detail::row_statistics(Space(), OnDevice<Matrix>(a).matrix); }

/// Ten entries a row, within `reach` of the diagonal.
Rows spread(int rows, int reach) {
  std::mt19937 random(1);
  Rows a{"spread", rows + reach, std::vector<std::vector<Entry>>(rows)};
  for (int i = 0; i < rows; ++i) {
    for (int k = 0; k < 10; ++k) a.rows[i].push_back({i + static_cast<int>(random() % reach), 1});
  }
  return a;
}

TEST(Statistics, FindTheSharesThatAPatternWasBuiltWith) {
  const RowStatistics stencil = statistics_of(laplacian(400));
  EXPECT_GT(stencil.on_diagonals, 0.99);
  EXPECT_EQ(stencil.in_triples, 0);
  EXPECT_LT(stencil.scattered, 0.01);

  const RowStatistics blocks = statistics_of(in_triples(spread(50000, 300)));
  EXPECT_EQ(blocks.in_triples, 1);
  EXPECT_EQ(blocks.on_diagonals, 0);
  EXPECT_LT(blocks.scattered, 0.01);

  // 512 earlier entries each cover 63 of 300,000 columns.
  EXPECT_NEAR(statistics_of(spread(30000, 300000)).scattered, std::exp(-512.0 * 63 / 300000), 0.04);
}

TEST(Statistics, LongRowsThatFollowOneAnotherAreNotScattered) {
  Rows a{"strided", 1000 * 200, std::vector<std::vector<Entry>>(100)};
  for (int i = 0; i < 100; ++i) {
    for (int k = 0; k < 1000; ++k) a.rows[i].push_back({200 * k + i, 1});
  }
  EXPECT_LT(statistics_of(a).scattered, 0.03);
}

RowStatistics large(double on_diagonals, double in_triples, double scattered) {
  return {5'000'000, 5'000'000, 100'000'000, 50, 0, on_diagonals, in_triples, scattered};
}

TEST(Choice, FollowsWhatTheLayoutsAreGoodAt) {
  const auto gpu = [](const RowStatistics& a) { return detail::choose_for_gpu(a, 270336).method; };
  const auto cpu = [](const RowStatistics& a) { return detail::choose_for_cpu(a, 16).method; };
  for (const RowStatistics& regular : {large(1, 0, 0), large(0, 1, 0.1)}) {
    EXPECT_EQ(gpu(regular), Method::sliced);
    EXPECT_EQ(cpu(regular), Method::sliced);
  }
  EXPECT_EQ(gpu(large(0, 0, 0)), Method::packed);
  EXPECT_EQ(cpu(large(0, 0, 0)), Method::sliced);
  EXPECT_EQ(cpu(large(0, 0, 1)), Method::swept);

  RowStatistics long_rows = large(0, 0, 0);
  long_rows.long_row_entries = long_rows.entries / 2;
  EXPECT_EQ(cpu(long_rows), Method::sliced);

  RowStatistics one_huge_row = large(0, 0, 1);
  one_huge_row.longest = one_huge_row.long_row_entries = 20'000'000;
  EXPECT_EQ(cpu(one_huge_row), Method::sliced);
}

TEST(Choice, AGpuKeepsAMiddlingMatrixInCsr) {
  const auto on_csr = [](std::int64_t rows, std::int64_t entries, std::int64_t longest) {
    return detail::is_soonest_on_csr({rows, rows, entries, longest}, 270336);
  };
  EXPECT_TRUE(on_csr(50'000, 1'200'000, 27));
  EXPECT_TRUE(on_csr(2000, 11'000, 1300));
  EXPECT_TRUE(on_csr(10'000, 1'400'000, 170'000));
  EXPECT_FALSE(on_csr(300'000, 1'200'000, 2700));
  EXPECT_FALSE(on_csr(300'000, 1'200'000, 50));
  EXPECT_TRUE(on_csr(300'000, 1'200'000, 9));
  EXPECT_FALSE(on_csr(500'000, 12'000'000, 27));
}

TEST(Choice, AGpuLeavesCsrOnceItOutgrowsTheCache) {
  constexpr int threads = 270336;
  EXPECT_TRUE(detail::is_soonest_on_csr({262'144, 262'144, 1'810'000, 7, 0, 1}, threads));
  EXPECT_FALSE(detail::is_soonest_on_csr({512'000, 512'000, 3'545'600, 7, 0, 1}, threads));
  EXPECT_TRUE(detail::is_soonest_on_csr({294'000, 294'000, 3'070'000, 17}, threads));
  EXPECT_FALSE(detail::is_soonest_on_csr({843'000, 843'000, 3'000'000, 18}, threads));
}

TEST(Choice, AGpuSlicesShortRowsOfNearlyOneLength) {
  const auto method = [](std::int64_t longest, double scattered) {
    return detail::choose_for_gpu({750'000, 750'000, 3'600'000, longest, 0, 0, 0, scattered}, 270336).method;
  };
  EXPECT_EQ(method(6, 0), Method::sliced);
  EXPECT_EQ(method(18, 0), Method::packed);
  EXPECT_EQ(method(6, 1), Method::packed);
}

TEST(Choice, ManyCpuThreadsKeepASmallMatrixInCsr) {
  const RowStatistics short_rows{5000, 5000, 24'000, 32};
  const RowStatistics long_rows{2500, 30'000, 60'000, 800, 25'000};
  for (const RowStatistics& a : {short_rows, long_rows}) {
    EXPECT_EQ(detail::choose_for_cpu(a, 16).method, Method::csr_vector);
    EXPECT_EQ(detail::choose_for_cpu(a, 2).method, Method::sliced);
  }
  // One thread takes all of this, and is quickest on slices.
  EXPECT_EQ(detail::choose_for_cpu({1000, 1000, 4000, 18}, 16).method, Method::sliced);
}

TEST(Choice, TakesPanelsOnlyForScatteredReadsOfALongX) {
  EXPECT_EQ((detail::count_panels<Space, double>(large(0, 0, 1))), 2);
  EXPECT_EQ((detail::count_panels<Space, float>(large(0, 0, 1))), 1);
  EXPECT_EQ((detail::count_panels<Space, double>(large(0, 0, 0.1))), 1);
}

}  // namespace
}  // namespace sparsemark::test
