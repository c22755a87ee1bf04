#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

#include "matrices/describe.hpp"
#include "tests/matrices/helpers.hpp"

namespace sparsemark::detail {
namespace {

std::string why_not(const std::string& body) { return why_not_positive_definite(from_text(general(body))); }

TEST(Describe, AgreesWithARecount) {
  auto matrix = load_matrix("random:n=10000,cols=12000,degree=2");
  matrix.values.front() = matrix.values.back() = 0;
  std::vector<double> y(matrix.rows);
  std::vector<int> lengths(matrix.rows);
  int bandwidth = 0;
  for (const auto& [at, value] : entries_of(matrix)) {
    y[at.first] += value * (1 + (at.second % 7) / 8.0);
    ++lengths[at.first];
    bandwidth = std::max(bandwidth, std::abs(at.first - at.second));
  }
  double squares = 0;
  for (const double element : y) squares += element * element;

  const auto description = describe(matrix);
  EXPECT_NEAR(description.norm_ax, std::sqrt(squares), 1e-10);
  EXPECT_EQ(description.longest_row, *std::max_element(lengths.begin(), lengths.end()));
  EXPECT_EQ(description.empty_rows, std::count(lengths.begin(), lengths.end(), 0));
  EXPECT_EQ(description.explicit_zeros, 2);
  EXPECT_EQ(description.bandwidth, bandwidth);
}

TEST(Describe, TheNormSurvivesExtremeScales) {
  EXPECT_DOUBLE_EQ(describe(from_text(general("2 1 2\n1 1 3e200\n2 1 4e200\n"))).norm_ax, 5e200);
  EXPECT_DOUBLE_EQ(describe(from_text(general("2 1 2\n1 1 3e-200\n2 1 4e-200\n"))).norm_ax, 5e-200);
  EXPECT_EQ(describe(HostMatrix{}).norm_ax, 0);
}

TEST(Fingerprint, ChangesWithShapePatternOrValue) {
  std::set<std::string> seen;
  for (const char* body : {"2 2 2\n1 2 1\n2 1 2", "2 2 2\n1 2 2\n2 1 1", "2 2 2\n1 1 1\n2 1 2", "2 3 2\n1 2 1\n2 1 2",
                           "3 2 2\n1 2 1\n2 1 2", "2 2 2\n1 2 1.0000000000000002\n2 1 2", "2 2 3\n1 2 1\n2 1 2\n1 1 0",
                           "2 2 0", "0 0 0"}) {
    const auto digits = fingerprint(from_text(general(body)));
    EXPECT_EQ(digits.size(), 16);
    EXPECT_TRUE(seen.insert(digits).second) << body;
  }
}

TEST(WhyNotPositiveDefinite, NamesTheCause) {
  EXPECT_EQ(why_not("2 5 0"), "it is 2 x 5, not square");
  EXPECT_EQ(why_not("2 2 3\n1 1 2\n2 1 1\n1 2 1"), "row 2 has no diagonal entry");
  EXPECT_EQ(why_not("2 2 2\n1 1 2\n2 2 -3"), "row 2 has the diagonal entry -3, which is not positive");
  EXPECT_EQ(why_not("2 2 3\n1 1 2\n2 2 2\n2 1 0.5"),
            "it is not symmetric: row 2 has 0.5 in column 1, but row 1 has 0 in column 2");
}

TEST(WhyNotPositiveDefinite, AllowsRoundingAndUnmirroredZeros) {
  EXPECT_EQ(why_not("2 2 4\n1 1 2\n2 2 2\n2 1 0.3\n1 2 0.30000000000000004"), "");
  EXPECT_EQ(why_not("2 2 4\n1 1 2\n2 2 2\n2 1 1e-17\n1 2 -2e-17"), "");
  EXPECT_EQ(why_not("2 2 3\n1 1 2\n2 2 2\n2 1 0"), "");
  EXPECT_HOLDS(why_not("2 2 4\n1 1 2e-30\n2 2 2e-30\n2 1 1e-30\n1 2 -1e-30"), "not symmetric");
}

TEST(WhyNotPositiveDefinite, NamesTheFirstOfSeveralRows) {
  auto matrix = load_matrix("banded:n=20000,width=0");
  matrix.values[19'000] = matrix.values[9'000] = 0;
  EXPECT_HOLDS(why_not_positive_definite(matrix), "row 9001 ");
}

TEST(Describe, GivesRowLengths) {
  const auto even =
      describe(from_text(general("4 5 9\n1 1 1\n1 2 1\n1 3 1\n1 4 1\n1 5 1\n2 1 1\n3 1 1\n3 2 1\n4 4 1\n")));
  EXPECT_EQ(even.shortest_row, 1);
  EXPECT_EQ(even.mean_row, 2.25);
  EXPECT_EQ(even.median_row, 1.5);
  EXPECT_EQ(describe(from_text(general("3 3 3\n1 1 1\n1 2 1\n3 1 1\n"))).median_row, 1);
  EXPECT_EQ(describe(HostMatrix{}).mean_row, 0);
}

TEST(Describe, GivesTheShareOfMirroredEntries) {
  const std::map<std::string, std::pair<double, double>> cases{
      {"2 2 1\n1 1 1\n", {1, 1}},
      {"2 3 1\n1 1 1\n", {0, 0}},
      {"2 2 1\n1 2 0\n", {0, 1}},
      {"2 2 2\n1 2 1\n2 1 -1\n", {1, 0}},
      {"3 3 5\n1 2 1\n2 1 1\n1 3 2\n3 1 3\n2 3 4\n", {0.8, 0.4}}};
  for (const auto& [body, shares] : cases) {
    const auto description = describe(from_text(general(body)));
    EXPECT_EQ(std::pair(description.pattern_symmetry, description.value_symmetry), shares) << body;
  }
}

}  // namespace
}  // namespace sparsemark::detail
