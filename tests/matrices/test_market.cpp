#include "tests/matrices/helpers.hpp"

namespace sparsemark::detail {
namespace {

Entries read(const std::string& kind, const std::string& body) {
  return entries_of(from_text("%%MatrixMarket " + kind + "\n" + body));
}

TEST(MatrixMarket, SortsSumsDuplicatesAndKeepsZeros) {
  const auto matrix = from_text(general("3 5 6\n3 5 1\n1 4 1.5\n1 2 0\n1 4 2.5\n3 1 7\n3 1 -7\n"));
  EXPECT_EQ(matrix.rows, 3);
  EXPECT_EQ(matrix.cols, 5);
  EXPECT_EQ(entries_of(matrix), (Entries{{{0, 1}, 0}, {{0, 3}, 4}, {{2, 0}, 0}, {{2, 4}, 1}}));
}

TEST(MatrixMarket, SumOfDuplicatesDoesNotDependOnTheirOrder) {
  EXPECT_EQ(entries_of(from_text(general("1 1 3\n1 1 1e16\n1 1 -1e16\n1 1 1\n"))),
            entries_of(from_text(general("1 1 3\n1 1 1\n1 1 1e16\n1 1 -1e16\n"))));
}

TEST(MatrixMarket, MirrorsEitherTriangle) {
  const Entries symmetric{{{0, 0}, 4}, {{0, 1}, 2}, {{1, 0}, 2}};
  EXPECT_EQ(read("matrix coordinate real symmetric", "2 2 2\n1 1 4\n2 1 2"), symmetric);
  EXPECT_EQ(read("matrix coordinate integer symmetric", "2 2 2\n1 1 4\n1 2 2"), symmetric);
  EXPECT_EQ(read("matrix coordinate real hermitian", "2 2 2\n1 1 4\n2 1 2"), symmetric);
  EXPECT_EQ(read("matrix coordinate real skew-symmetric", "2 2 2\n1 1 0\n2 1 6"),
            (Entries{{{0, 0}, 0}, {{0, 1}, -6}, {{1, 0}, 6}}));
  EXPECT_EQ(read("matrix coordinate pattern symmetric", "2 2 1\n2 1"), (Entries{{{0, 1}, 1}, {{1, 0}, 1}}));
}

TEST(MatrixMarket, ArraysGoDownTheColumns) {
  EXPECT_EQ(read("matrix array real general", "2 2\n1\n2\n0\n4\n"),
            (Entries{{{0, 0}, 1}, {{1, 0}, 2}, {{0, 1}, 0}, {{1, 1}, 4}}));
  EXPECT_EQ(read("matrix array real symmetric", "2 2\n1\n2\n3\n"),
            (Entries{{{0, 0}, 1}, {{1, 0}, 2}, {{0, 1}, 2}, {{1, 1}, 3}}));
  EXPECT_EQ(read("matrix array real skew-symmetric", "3 3\n1\n2\n3\n"),
            (Entries{{{1, 0}, 1}, {{2, 0}, 2}, {{2, 1}, 3}, {{0, 1}, -1}, {{0, 2}, -2}, {{1, 2}, -3}}));
}

TEST(MatrixMarket, ReadsMatricesWithNothingInThem) {
  EXPECT_EQ(from_text(general("4 3 0\n")).offsets, HostArray<std::int64_t>(5, 0));
  EXPECT_EQ(from_text(general("0 0 0")).offsets, HostArray<std::int64_t>(1, 0));
  EXPECT_TRUE(read("matrix array real general", "0 3\n\n").empty());
  EXPECT_TRUE(read("matrix array real skew-symmetric", "1 1\n").empty());
}

TEST(MatrixMarket, AcceptsLooseLayouts) {
  for (const char* text : {
           "%%MatrixMarket matrix coordinate real general\r\n% note\r\n2 2 2\r\n1 2 5\r\n2 1 7\r\n",
           "%%MatrixMarket matrix coordinate real general\r2 2 2\r1 2 5\r2 1 7\r",
           "\xEF\xBB\xBF%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 5\n2 1 7",
           "\n  %matrixmarket\tMATRIX  Coordinate REAL General \n\n %\n  2\t2  2 \n\n\t1  2\t5 \n\n2 1 7\n\n \n",
           "%%MatrixMarket matrix coordinate real general\n2 2 2 % size\n% M\xFCller\n1 2 5 % first\n%\n2 1 7\n% end",
           "%%MatrixMarket matrix coordinate real general\n2.0 2 2e0\n1.000e+00 +2 5\n02 1. 7\n",
       }) {
    EXPECT_EQ(entries_of(from_text(text)), (Entries{{{0, 1}, 5}, {{1, 0}, 7}})) << text;
  }
}

TEST(MatrixMarket, ReadsEverySpellingOfANumber) {
  const std::map<std::string, double> spellings{
      {"+1.5", 1.5},        {".5", 0.5},        {"4.", 4},     {"-2.5E0", -2.5},
      {"1.5D+03", 1500},    {"1.5d-3", 1.5e-3}, {"2Q2", 200},  {"-1.5-300", -1.5e-300},
      {"1.5+100", 1.5e100}, {"5e-324", 5e-324}, {"1e-400", 0}, {"19223372036854775808", 19223372036854775808.0}};
  for (const auto& [word, value] : spellings) {
    EXPECT_EQ(from_text(general("1 1 1\n1 1 " + word)).values.at(0), value) << word;
  }
}

}  // namespace
}  // namespace sparsemark::detail
