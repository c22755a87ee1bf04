#include "tests/matrices/helpers.hpp"

namespace sparsemark::detail {
namespace {

TEST(MatrixMarketErrors, NameWhatIsWrongWithTheBanner) {
  const std::map<std::string, std::string> cases{
      {"", "no Matrix Market banner: the file is empty"},
      {"2 2 1\n1 1 1\n", "no Matrix Market banner"},
      {"%%MatrixMarket matrix sparse real general\n",
       "the banner's format is 'sparse'; expected one of coordinate, array"},
      {"%%MatrixMarket matrix coordinate real\n", "the banner's symmetry is missing"},
      {"%%MatrixMarket matrix array pattern general\n", "an array cannot be a pattern"},
      {general(""), "the file ends before its size line"}};
  for (const auto& [text, cause] : cases) EXPECT_HOLDS(refusal(text), "wrong:1: " + cause);
}

TEST(MatrixMarketErrors, NameTheLineAndCause) {
  const std::map<std::string, std::string> cases{
      {"%\n2 2\n", "3: expected the size line, ROWS COLUMNS ENTRIES"},
      {"2 -2 0\n", "2: expected the size line"},
      {"2 2.5 0\n", "2: expected the size line"},
      {"3 3 5\n1 1 2\n2 2 4\n", "2: 5 entries declared, 2 found"},
      {"3 3 1\n1 1 2\n2 2 4\n", "2: 1 entries declared, 2 found"},
      {"2 3 1\n\n0 1 1\n", "4: row '0' is not a whole number from 1 to 2"},
      {"2 3 1\r\n\r\n1 4 1\r\n", "4: column '4' is not a whole number from 1 to 3"},
      {"2 3 1\r\r1 1.5 1\r", "4: column '1.5'"},
      {"2 3 1\n4294967297 1 1\n", "3: row '4294967297'"},
      {"2 2 2\n1 1\n2 2 2\n", "3: the banner calls for lines of ROW COLUMN VALUE, found '1 1'"},
      {"2 2 1\n1 1 2 3\n", "3: the banner calls for lines of ROW COLUMN VALUE, found '1 1 2 3'"},
      {"2 2 1\n1 1 1,5\n", "3: '1,5' is not a number (use a decimal point"},
      {"2 2 1\n1 1 1.5x\n", "3: '1.5x' is not a number"},
      {"2 2 1\n1 1 1-2\n", "3: '1-2' is not a number"},
      {"2 2 1\n1 1 +-2\n", "3: '+-2' is not a number"},
      {"2 2 1\n1 1 \x1b[0m\n", "3: '?[0m' is not a number"},
      {"2 2 1\n1 1 1e310\n", "3: '1e310' is not a finite double"},
      {"2 2 1\n1 1 NaN\n", "3: 'NaN' is not a finite double"}};
  for (const auto& [body, cause] : cases) EXPECT_HOLDS(refusal(general(body)), "wrong:" + cause);
}

TEST(MatrixMarketErrors, RefuseWhatTheSymmetryRulesOut) {
  const std::string skew = "%%MatrixMarket matrix coordinate real skew-symmetric\n";
  EXPECT_HOLDS(refusal(skew + "2 3 1\n1 3 1\n"), "wrong:2: a 2 x 3 matrix cannot be symmetric");
  EXPECT_HOLDS(refusal(skew + "2 2 1\n2 2 1\n"), "wrong:3: a skew-symmetric matrix cannot have a nonzero");
}

TEST(MatrixMarketErrors, ComplexValuesAreUnsupported) {
  EXPECT_EQ(refusal("%%MatrixMarket matrix coordinate complex hermitian\n1 1 1\n1 1 1 0\n"),
            "unsupported:1: complex matrices are not supported");
}

TEST(MatrixMarketErrors, RefuseAHeaderThatPromisesTooMuch) {
  EXPECT_HOLDS(refusal(general("9 9 1000000000000\n1 1 1\n")),
               "wrong:2: 1000000000000 entries declared, more than a file");
  EXPECT_HOLDS(refusal("%%MatrixMarket matrix array real general\n2000000000 2000000000\n1\n"), "more than a file");
  EXPECT_HOLDS(refusal(general("2147483648 1 0\n")), "unsupported:2: 2147483648 x 1 is past the limit");
}

TEST(MatrixMarketErrors, NameTheFirstBadLineOfALongFile) {
  std::string text = general("1 1 400000\n");
  for (int line = 3; line < 400'003; ++line) text += line % 150'000 == 0 ? "1 1 oops\r\n" : "1 1 0.25\r\n";
  EXPECT_EQ(refusal(text), "wrong:150000: 'oops' is not a number");
}

}  // namespace
}  // namespace sparsemark::detail
