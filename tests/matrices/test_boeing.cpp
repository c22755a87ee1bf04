#include "tests/matrices/helpers.hpp"

namespace sparsemark::detail {
namespace {

/// A 2 x 2 matrix with entries at (0, 0), (1, 0) and (1, 1), whose values start on line 7.
std::string boeing(const std::string& type, const std::string& format, const std::string& values) {
  return "Title\n 3 1 1 1\n" + type + "  2 2 3 0\n(3I2)  (3I1)  " + format + "\n 1 3 4\n122\n" + values;
}

Entries lower(double a, double b, double c) { return {{{0, 0}, a}, {{1, 0}, b}, {{1, 1}, c}}; }

TEST(Boeing, ReadsEachWayOfWritingValues) {
  const std::vector<std::pair<std::string, std::string>> cases{{"(3E9.2)", " 0.15E+01-0.20E+01 0.30E+01\n"},
                                                               {"(1P,2D9.2)", " 1.50D+00-2.00D+00\n 3.00D+00"},
                                                               {"(1p3e9.2)", " 1.50E 00-2.00E 00 3.00E 00\r\n"},
                                                               {"(3(1X,F4.1))", "  1.5 -2.0  3.0\n"},
                                                               {"(1P3F5.1)", " 15.0-20.0 30.0\n"},
                                                               {"(3E25.16)", "\n1.5 -2\t3\n"},
                                                               {"(3ES9.1E3)", " 1.5E+000-2.0E+000 3.0E+000\n"}};
  for (const auto& [format, values] : cases) {
    EXPECT_EQ(entries_of(from_text(boeing("RUA", format, values))), lower(1.5, -2, 3)) << format;
  }
}

TEST(Boeing, ReadsEachType) {
  EXPECT_EQ(entries_of(from_text(boeing("pua", "", ""))), lower(1, 1, 1));
  EXPECT_EQ(entries_of(from_text(boeing("ira", "(3I2)", " 1-2 0\n"))), lower(1, -2, 0));
  auto mirrored = lower(0, 2, 0);
  mirrored[{0, 1}] = 2;
  EXPECT_EQ(entries_of(from_text(boeing("rsa", "(3F3.0)", " 0. 2. 0.\n"))), mirrored);
  mirrored[{0, 1}] = -2;
  EXPECT_EQ(entries_of(from_text(boeing("rza", "(3F3.0)", " 0. 2. 0.\n"))), mirrored);
}

TEST(Boeing, TakesAnyTitleAndPassesOverRightHandSides) {
  for (const std::string title : {"", "   ", "% 100", "3 4", "\xEF\xBB\xBFrua 1 1 1"}) {
    const auto text = title + "\r\n 4 1 1 1 1\r\nRRA 1 3 1\r\n(4I2) (1I2) (1F4.1) (1F4.1)\r\nF 1 0\r\n" +
                      " 1 1 2 2\r\n 1\r\n 7.0\r\n 9.0\r\n";
    EXPECT_EQ(entries_of(from_text(text)), (Entries{{{0, 1}, 7}})) << title;
  }
}

TEST(Boeing, ErrorsNameTheLineAndCause) {
  const auto changed = [](const std::string& from, const std::string& to) {
    auto text = boeing("rua", "(3F3.0)", " 1. 2. 3.\n");
    return text.replace(text.find(from), from.size(), to);
  };
  const std::map<std::string, std::string> cases{
      {changed("rua", "cua"), "unsupported:3: complex matrices"},
      {changed("rua", "rse"), "unsupported:3: elemental"},
      {changed("2 2 3", "2 x 3"), "wrong:3: expected TYPE ROWS COLUMNS ENTRIES"},
      {changed("rua  2", "rsa  3"), "wrong:3: a 3 x 2 matrix cannot be symmetric"},
      {changed("2 2 3", "2 2 3000000000"), "wrong:3: 3000000000 entries declared, more than a file"},
      {changed("2 2 3", "3000000000 2 3"), "unsupported:3: 3000000000 x 2 is past the limit"},
      {changed("(3F3.0)", "(3A3)"), "wrong:4: expected a format like (16I5) or (4E20.12) for the values"},
      {changed(" 1 3 4", " 0 3 4"), "wrong:5: column pointer '0' should be 1"},
      {changed(" 1 3 4", " 1 5 4"), "wrong:5: column pointer '5' is not a whole number from 1 to 4"},
      {changed(" 1 3 4", " 1 3 3"), "wrong:5: column pointer '3' should be 4"},
      {changed("122", "123"), "wrong:6: row index '3' is not a whole number from 1 to 2"},
      {changed("122", "12"), "wrong:6: expected 3 row index fields of width 1"},
      {changed("122", "1222"), "wrong:6: expected 3 row index fields of width 1"},
      {changed(" 1. 2. 3.\n", ""), "wrong:6: the file ends before value 1 of 3"},
      {changed(" 3.\n", " x.\n"), "wrong:7: 'x.' is not a number"},
      {changed("rua", "rza"), "wrong:7: a skew-symmetric matrix cannot have a nonzero"}};
  for (const auto& [text, message] : cases) EXPECT_HOLDS(refusal(text), message);
}

}  // namespace
}  // namespace sparsemark::detail
