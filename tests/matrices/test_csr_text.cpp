#include "matrices/describe.hpp"
#include "tests/matrices/helpers.hpp"

namespace sparsemark::detail {
namespace {

TEST(CsrText, TakesAnyLayoutAndOrderWithinRows) {
  for (const char* text :
       {"3 4\n1.5 -2 30 4\n0 2 2 4\n2 0 1 1\n", "3 4\r1.5\r-2\r30\r4\r0\r2\r2\r4\r2\r0\r1\r1",
        "\xEF\xBB\xBF# n nnz\r\n\r\n 3,\t4 % sizes\r\n1.5, -2, 3D1, 4 0 2 2 4 2 0 1.0e0 1\r\n\r\n"}) {
    EXPECT_EQ(entries_of(from_text(text)), (Entries{{{0, 0}, -2}, {{0, 2}, 1.5}, {{2, 1}, 34}})) << text;
  }
}

TEST(CsrText, ALargeMatrixSurvivesTheTrip) {
  const auto matrix = load_matrix("rmat:scale=14,degree=10");
  std::ostringstream text;
  text.precision(17);
  text << matrix.rows << ' ' << matrix.entries() << '\n';
  for (const auto value : matrix.values) text << value << ' ';
  for (const auto offset : matrix.offsets) text << offset << '\n';
  for (const auto column : matrix.columns) text << column << ' ';
  EXPECT_EQ(fingerprint(from_text(text.str())), fingerprint(matrix));
}

TEST(CsrText, ErrorsNameTheLineAndCause) {
  const std::map<std::string, std::string> cases{
      {"-2 2\n", "1: row count '-2' is not a whole number"},
      {"2 2000000000\n", "1: 2000000000 entries declared, more than a file"},
      {"2 2\n1 x\n", "2: 'x' is not a number"},
      {"2 2\n1 1\n1 2 3\n1 2\n", "3: row pointer '1' should be 0 (read as CSR text"},
      {"3 2\n1 1\n0 2 1 2\n0 1\n", "3: row pointer '1' should be 2"},
      {"2 2\n1 1\n0 1 1\n0 1\n", "3: row pointer '1' should be 2"},
      {"2 2\n1 1\n0 1 2\n1 2\n", "4: column index '2' is not a whole number from 0 to 1"},
      {"2 2\n1 1\n0 1 2\n0\n", "4: the file ends where a column index is due"},
      {"2 2\n1 1\n0 1 2\n0 1\n7\n", "5: '7' follows the last column index"}};
  for (const auto& [text, cause] : cases) EXPECT_HOLDS(refusal(text), "wrong:" + cause);
}

}  // namespace
}  // namespace sparsemark::detail
