// The binary formats that need no library: NumPy's .npy, PETSc's, and version 4 of .mat.

#include <cmath>

#include "tests/matrices/saved_files.hpp"

namespace sparsemark::detail {
namespace {

using Vector = HostArray<double>;

TEST(Npy, ReadsEveryRealTypeInEitherByteOrder) {
  const std::vector<double> numbers{1, 0, 100};
  for (const bool big : {false, true}) {
    for (const auto& [type, data] :
         std::map<std::string, std::string>{{"f8", packed<double>(numbers, big)},
                                            {"f4", packed<float>(numbers, big)},
                                            {"f2", packed<std::uint16_t>({0x3c00, 0, 0x5640}, big)},
                                            {"i8", packed<std::int64_t>(numbers, big)},
                                            {"u4", packed<std::uint32_t>(numbers, big)},
                                            {"i2", packed<std::int16_t>(numbers, big)},
                                            {"i1", packed<std::int8_t>(numbers)}}) {
      for (const char* shape : {"3,", "3, 1", "1L, 3L"}) {
        EXPECT_EQ(Saved(npy((big ? ">" : "<") + type, shape, data)).vector(), (Vector{1, 0, 100})) << type;
      }
    }
  }
  EXPECT_EQ(Saved(npy("|b1", "2,", packed<bool>({1, 0}))).vector(), (Vector{1, 0}));
}

TEST(Npy, ADenseMatrixLosesItsZerosInEitherOrder) {
  const Entries expected{{{0, 0}, 1}, {{0, 2}, -2}, {{1, 1}, 3}};
  EXPECT_EQ(Saved(npy("<i4", "2, 3", packed<std::int32_t>({1, 0, -2, 0, 3, 0}))).entries(), expected);
  EXPECT_EQ(Saved(npy("<f8", "2, 3", packed<double>({1, 0, 0, 3, -2, 0}), true)).entries(), expected);
}

TEST(Npy, RefusesWhatItCannotTrust) {
  const std::map<std::string, std::string> cases{
      {npy("|O", "", "\x80\x04."), "pickled Python objects, which are never read"},
      {npy("<c16", "1,", packed<double>({1, 2})), "complex matrices are not supported"},
      {npy("<U1", "1,", "abcd"), "holds '<U1', not real numbers"},
      {npy("<f8", "99999999999, 9", ""), "more than a file of"},
      {npy("<f8", "2,", packed<double>({1})), "ends after 1 of its 2 values"},
      {npy("<f8", "1,", packed<double>({1, 2})), "more bytes follow"},
      {npy("<f8", "1, 1, 1", packed<double>({1})), "has 3 dimensions"},
      {npy("<f8", "2,", packed<double>({1, HUGE_VAL})), "value 2 of 2 is inf"}};
  for (const auto& [bytes, cause] : cases) EXPECT_HOLDS(Saved(bytes).error(), cause);
}

template <class Int, class Real>
std::string petsc_matrix(const Entries& entries, int rows, int cols, bool reversed = false) {
  const Lines lines(entries, rows, false, reversed);
  return packed<Int>({1211216, 1.0 * rows, 1.0 * cols, lines.starts.back()}, true) + packed<Int>(lines.lengths, true) +
         packed<Int>(lines.indices, true) + packed<Real>(lines.values, true);
}

template <class Int, class Real>
std::string petsc_vector(const std::vector<double>& values) {
  return packed<Int>({1211214, 1.0 * values.size()}, true) + packed<Real>(values, true);
}

template <class Int, class Real>
void expect_petsc_round_trips() {
  std::mt19937 random(3);
  for (int trial = 0; trial < 10; ++trial) {
    const int rows = 2 + random() % 9, cols = 2 + random() % 9;
    const Entries expected = random_entries(random, rows, cols);
    const auto matrix = petsc_matrix<Int, Real>(expected, rows, cols, trial % 2 == 0);
    EXPECT_EQ(Saved(matrix).entries(), expected);
    EXPECT_FALSE(Saved(matrix).b());
    const Saved system(matrix + petsc_vector<Int, Real>(std::vector<double>(rows, 0.5)) +
                       petsc_vector<Int, Real>(std::vector<double>(cols, 0)));
    EXPECT_EQ(system.entries(), expected);
    EXPECT_EQ(system.b(), Vector(rows, 0.5));
    EXPECT_EQ(system.vector("variable=b2"), Vector(cols, 0.0));
  }
}

TEST(Petsc, ReadsEitherWidthOfIndexAndValue) {
  expect_petsc_round_trips<std::int32_t, double>();
  expect_petsc_round_trips<std::int64_t, double>();
  expect_petsc_round_trips<std::int32_t, float>();
  expect_petsc_round_trips<std::int64_t, float>();
}

TEST(Petsc, EachMatrixHasTheVectorAfterIt) {
  const auto dense = packed<int>({1211216, 2, 2, -1}, true) + packed<double>({0, 6, 0, 0}, true);
  const Saved file(petsc_matrix<int, double>({{{1, 1}, 2}}, 2, 2) + petsc_vector<int, double>({1, 2}) + dense +
                   petsc_vector<int, double>({3, 4}));
  EXPECT_HOLDS(file.error(), "holds 2 matrices: 'A' (2 x 2), 'A2' (2 x 2); choose one with");
  EXPECT_EQ(file.entries("variable=A2"), (Entries{{{0, 1}, 6}}));
  EXPECT_EQ(file.b("variable=A2"), (Vector{3, 4}));
}

TEST(Petsc, ACutOrLyingFileIsRefused) {
  std::mt19937 random(4);
  const auto whole = petsc_matrix<int, double>(random_entries(random, 5, 5), 5, 5);
  for (std::size_t length = 4; length < whole.size(); ++length) {
    EXPECT_HOLDS(Saved(whole.substr(0, length)).error(), "wrong") << length;
  }
  EXPECT_HOLDS(Saved(packed<int>({1211216, 9, 9, 2e9}, true)).error(), "more than a file of 16 bytes");
  EXPECT_HOLDS(Saved(packed<int>({1211216, 1, 1, 1, 2}, true)).error(), "the rows' lengths sum to 2");
  EXPECT_HOLDS(Saved(petsc_matrix<int, double>({{{0, 3}, 1}}, 1, 3)).error(), "column indices is 3, not from 0 to 2");
  EXPECT_HOLDS(Saved(whole + packed<double>({1, 2}, true)).error(), "complex");
}

TEST(Matlab4, TripletsMayBeInAnyOrderAndTheLastGivesTheShape) {
  for (const bool big : {false, true}) {
    const double order = big ? 1000 : 0;
    const Saved file(packed<int>({order + 2, 3, 3, 0, 2}, big) + std::string("A\0", 2) +
                         packed<double>({1, 2, 2, 3, 1, 4, 5, 6, 0}, big) + packed<int>({order + 30, 2, 1, 0, 2}, big) +
                         std::string("b\0", 2) + packed<std::int16_t>({7, -8}, big),
                     "a.mat");
    EXPECT_EQ(file.entries(), (Entries{{{0, 2}, 5}, {{1, 0}, 6}}));
    EXPECT_EQ(file.shape(), std::pair(2, 4));
    EXPECT_EQ(file.b(), (Vector{7, -8}));
  }
}

TEST(Folder, LeavesOutFilesOfVectors) {
  const ScratchFolder folder;
  folder.add("A.bin", petsc_matrix<int, double>({{{1, 1}, 2}}, 2, 2));
  folder.add("A.bin.info", "-matload_block_size 1\n");
  folder.add("rhs.bin", petsc_vector<int, double>({1, 2}));
  folder.add("rhs.npy", npy("<f8", "2,", packed<double>({1, 2})));
  folder.add("cut.npz", "P");
  folder.add("edges.txt", "0 1\n1 2\n");
  EXPECT_EQ(expand(folder.path()), (Specs{folder.path("A.bin"), folder.path("cut.npz"), folder.path("edges.txt")}));
}

#ifndef SPARSEMARK_HAS_MATIO
TEST(MissingLibraries, AMatFileSaysThatTheBuildLacksMatio) {
  const Saved file(std::string(124, ' ') + std::string("\0\1IM", 4));
  EXPECT_HOLDS(file.error(), "unsupported " + file.spec() + ": this build has no matio");
}
#endif

#ifndef SPARSEMARK_HAS_LIBARCHIVE
TEST(MissingLibraries, ANpzFileSaysThatTheBuildLacksLibarchive) {
  const Saved file("PK\3\4");
  EXPECT_HOLDS(file.error(), "unsupported " + file.spec() + ": this build has no libarchive");
}
#endif

}  // namespace
}  // namespace sparsemark::detail
