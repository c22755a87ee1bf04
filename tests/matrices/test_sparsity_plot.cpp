#include <algorithm>
#include <cmath>

#include "matrices/sparsity_plot.hpp"
#include "tests/matrices/helpers.hpp"

namespace sparsemark::detail {
namespace {

const Specs shapes{"banded:n=47,width=2",     "banded:n=49,width=1", "stencil:points=27,n=11", "circuit:n=3001",
                   "rmat:scale=12,degree=30", "fem:nodes=700",       "random:n=997,degree=3"};

TEST(Thumbnail, IsThePatternOfASmallMatrix) {
  using Lines = std::vector<std::string>;
  EXPECT_EQ(thumbnail(from_text(general("2 3 3\n1 1 1\n1 3 0\n2 2 5\n"))), (Lines{"909", "090"}));
  EXPECT_EQ(thumbnail(from_text(general("2 0 0\n"))), (Lines{"", ""}));
  EXPECT_EQ(thumbnail(HostMatrix()), Lines());
}

TEST(Thumbnail, CountsEachEntryInItsCell) {
  std::vector<HostMatrix> matrices;
  for (const std::string& spec : shapes) matrices.push_back(load_matrix(spec));
  // Columns 44739242 and 44739243 lie on either side of the first boundary.
  matrices.push_back(from_text(general("2 2147483647 3\n1 44739243 1\n2 44739244 1\n2 2147483647 1\n")));
  for (const HostMatrix& a : matrices) {
    const std::int64_t height = std::min(a.rows, 48);
    const std::int64_t width = std::min(a.cols, 48);
    std::vector<double> counts(height * width);
    for (std::int64_t row = 0; row < a.rows; ++row) {
      for (auto j = a.offsets[row]; j < a.offsets[row + 1]; ++j) {
        ++counts[row * height / a.rows * width + a.columns[j] * width / a.cols];
      }
    }
    const double fullest = *std::max_element(counts.begin(), counts.end());
    const std::vector<std::string> lines = thumbnail(a);
    ASSERT_EQ(lines.size(), height);
    for (std::int64_t cell = 0; cell < height * width; ++cell) {
      ASSERT_EQ(lines[cell / width].size(), width);
      const double level = counts[cell] == 0 ? 0
                           : fullest == 1    ? 9
                                             : 1 + 8 * std::log2(counts[cell]) / std::log2(fullest);
      EXPECT_NEAR(lines[cell / width][cell % width] - '0', level, 0.501) << a.rows << " rows, cell " << cell;
    }
  }
}

TEST(RowLengthBins, AdjoinAndCountEachRowOnce) {
  for (const std::string& spec : shapes) {
    const HostMatrix a = load_matrix(spec);
    std::multiset<std::int64_t> lengths;
    for (int row = 0; row < a.rows; ++row) lengths.insert(a.offsets[row + 1] - a.offsets[row]);
    const std::vector<LengthBin> bins = row_length_bins(a);
    EXPECT_LE(bins.size(), 24U) << spec;
    std::int64_t next = *lengths.begin();
    for (const LengthBin& bin : bins) {
      EXPECT_EQ(bin.from, std::exchange(next, bin.to + 1)) << spec;
      EXPECT_EQ(bin.rows, std::distance(lengths.lower_bound(bin.from), lengths.upper_bound(bin.to))) << spec;
    }
    EXPECT_EQ(bins.back().to, *lengths.rbegin()) << spec;
  }
  EXPECT_TRUE(row_length_bins(HostMatrix()).empty());
}

TEST(RowLengthBins, AreExactForAStencilAndBoundedForAnyRow) {
  for (const LengthBin& bin : row_length_bins(load_matrix("stencil:points=27,n=5"))) EXPECT_EQ(bin.from, bin.to);
  HostMatrix offsets_alone;
  offsets_alone.rows = 2;
  offsets_alone.offsets = {0, 0, 2000000000};
  const std::vector<LengthBin> bins = row_length_bins(offsets_alone);
  ASSERT_EQ(bins.size(), 24U);
  EXPECT_EQ(bins.back().to, 2000000000);
  EXPECT_EQ(bins.back().rows, 1);
}

}  // namespace
}  // namespace sparsemark::detail
