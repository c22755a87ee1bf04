#include "tests/matrices/archives.hpp"
#include "tests/matrices/saved_files.hpp"

namespace sparsemark::detail {
namespace {

std::string integers(const std::vector<double>& numbers, bool wide = false) {
  const auto shape = std::to_string(numbers.size()) + ",";
  return wide ? npy(">i8", shape, packed<std::int64_t>(numbers, true)) : npy("<i4", shape, packed<int>(numbers));
}

std::string reals(const std::vector<double>& numbers, const std::string& shape = "") {
  return npy("<f8", shape.empty() ? std::to_string(numbers.size()) + "," : shape, packed<double>(numbers));
}

/// An empty `format` is left out.
std::string npz(const std::string& format, double rows, double cols, Members members) {
  if (!format.empty()) members.emplace_back("format.npy", npy("|S3", "", format));
  members.emplace_back("shape.npy", integers({rows, cols}, true));
  return pack(members, "zip", nullptr);
}

Members arrays_of(const Lines& lines, bool wide = false) {
  return {{"indices.npy", integers(lines.indices, wide)},
          {"indptr.npy", integers(lines.starts, wide)},
          {"data.npy", reals(lines.values)}};
}

TEST(Npz, RandomMatricesReadRightInEachFormat) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 12; ++trial) {
    const int rows = 2 + random() % 9, cols = 2 + random() % 9;
    const bool wide = trial % 2 == 0, reversed = trial % 3 == 0;
    const Entries expected = random_entries(random, rows, cols);
    EXPECT_EQ(Saved(npz("csr", rows, cols, arrays_of({expected, rows, false, reversed}, wide))).entries(), expected);
    EXPECT_EQ(Saved(npz("csc", rows, cols, arrays_of({expected, cols, true, reversed}, wide))).entries(), expected);
    std::vector<double> row, column, halves;
    for (int copy = 0; copy < 2; ++copy) {
      for (const auto& [at, value] : expected) {
        row.push_back(at.first);
        column.push_back(at.second);
        halves.push_back(value / 2);
      }
    }
    const Members coo{{"row.npy", integers(row, wide)}, {"col.npy", integers(column)}, {"data.npy", reals(halves)}};
    EXPECT_EQ(Saved(npz("coo", rows, cols, coo)).entries(), expected);
  }
}

TEST(Npz, ReadsBlocksAndDiagonals) {
  const Members blocks{
      {"indices.npy", integers({1})}, {"indptr.npy", integers({0, 0, 1})}, {"data.npy", reals({5, 6}, "1, 1, 2")}};
  EXPECT_EQ(Saved(npz("bsr", 2, 4, blocks)).entries(), (Entries{{{1, 2}, 5}, {{1, 3}, 6}}));
  const Members diagonals{{"offsets.npy", integers({-1, 1})}, {"data.npy", reals({1, 2, 3, 4, 5, 0}, "2, 3")}};
  EXPECT_EQ(Saved(npz("dia", 2, 3, diagonals)).entries(), (Entries{{{0, 1}, 5}, {{1, 0}, 1}}));
}

TEST(Npz, ArraysSavedOneByOneMayNeedTheirFormatAndHoldB) {
  auto members = arrays_of({{{{0, 1}, 2}}, 2, false});
  members.emplace_back("b.npy", reals({7, 8}));
  const Saved file(npz("", 2, 2, members));
  EXPECT_HOLDS(file.error(), "choose with " + file.spec("format=csr"));
  EXPECT_EQ(file.entries("format=csc"), (Entries{{{1, 0}, 2}}));
  EXPECT_EQ(file.b("format=csr"), (HostArray<double>{7, 8}));
  EXPECT_EQ(Saved(pack({{"a", npz("csr", 2, 2, members)}}, "raw", "gzip")).entries(), (Entries{{{0, 1}, 2}}));
}

TEST(Npz, RefusesArraysThatDisagreeBeforeInflatingThem) {
  const auto error = [](const std::string& indices, const std::string& starts, const std::string& data, double n = 2) {
    return Saved(npz("csr", n, n, {{"indices.npy", indices}, {"indptr.npy", starts}, {"data.npy", data}})).error();
  };
  const auto index = integers({1}), starts = integers({0, 1, 1}), value = reals({2});
  EXPECT_HOLDS(error(integers({2}), starts, value), "a(indices.npy): number 1 of the indices is 2, not from 0 to 1");
  EXPECT_HOLDS(error(index, integers({1, 0, 1}), value), "indptr does not rise");
  EXPECT_HOLDS(error(npy("<i4", "1000000000,", ""), starts, value), "indices has 1000000000 elements, where 1 are due");
  EXPECT_HOLDS(error(index, starts, reals({}, "1000000000,")), "far more than a 2 x 2 matrix has places for");
  EXPECT_HOLDS(error(index, starts, reals({}, "8000000,"), 9000), "would expand to 8000000 entries");
  EXPECT_HOLDS(error(index, starts, value + std::string(1 << 20, '\0')), "a(data.npy): more bytes follow");
  EXPECT_HOLDS(error(index, starts, npy("|O", "1,", "\x80\x04.")), "pickled");
  const auto whole = npz("csr", 2, 2, arrays_of({{{{0, 1}, 2}}, 2, false}));
  EXPECT_HOLDS(Saved(whole.substr(0, whole.size() / 2)).error(), "damaged or cut short");
}

}  // namespace
}  // namespace sparsemark::detail
