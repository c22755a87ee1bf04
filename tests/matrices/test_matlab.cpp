// The files of version 5 are written here from MathWorks' description, without matio.

#include <matio.h>
#include <zlib.h>
#ifdef SPARSEMARK_HAS_HDF5
#include <hdf5.h>
#endif

#include "tests/matrices/saved_files.hpp"

namespace sparsemark::detail {
namespace {

struct MatWriter {
  bool big = false;

  std::string element(double type, std::string bytes) const {
    const auto tag = packed<std::uint32_t>({type, 1.0 * bytes.size()}, big);
    bytes.resize((bytes.size() + 7) / 8 * 8);
    return tag + bytes;
  }

  std::string array(const std::string& name, double flags, double capacity, double rows, double cols,
                    const std::string& body) const {
    return element(14, element(6, packed<std::uint32_t>({flags, capacity}, big)) +
                           element(5, packed<int>({rows, cols}, big)) + element(1, name) + body);
  }

  /// MATLAB stores small whole values as bytes.
  std::string sparse(const std::string& name, const Entries& entries, int rows, int cols, bool bytes = false,
                     int flags = 0) const {
    const Lines lines(entries, cols, true);
    return array(
        name, 5 + flags, entries.size(), rows, cols,
        element(5, packed<int>(lines.indices, big)) + element(5, packed<int>(lines.starts, big)) +
            (bytes ? element(2, packed<std::uint8_t>(lines.values)) : element(9, packed<double>(lines.values, big))));
  }

  std::string column(const std::string& name, const std::vector<double>& values) const {
    return array(name, 6, 0, values.size(), 1, element(9, packed<double>(values, big)));
  }

  std::string compressed(const std::string& variable) const {
    uLongf length = compressBound(variable.size());
    std::string stream(length, '\0');
    compress2(reinterpret_cast<Bytef*>(stream.data()), &length, reinterpret_cast<const Bytef*>(variable.data()),
              variable.size(), 1);
    return packed<std::uint32_t>({15, 1.0 * length}, big) + stream.substr(0, length);
  }

  std::string file(const std::string& variables) const {
    return "MATLAB 5.0 MAT-file" + std::string(105, ' ') + packed<std::uint16_t>({0x100, 0x4d49}, big) + variables;
  }
};

TEST(Matlab, RandomSystemsReadRightInEitherByteOrder) {
  std::mt19937 random(6);
  for (int trial = 0; trial < 12; ++trial) {
    const MatWriter mat{trial % 2 == 0};
    const int rows = 2 + random() % 9, cols = 2 + random() % 9;
    const Entries expected = random_entries(random, rows, cols);
    const Saved file(mat.file(mat.column("b", std::vector<double>(rows, 0.5)) + mat.column("tol", {1}) +
                              mat.sparse("K", expected, rows, cols, trial % 3 == 0)));
    EXPECT_EQ(file.entries(), expected);
    EXPECT_EQ(file.b(), HostArray<double>(rows, 0.5));
    EXPECT_EQ(file.vector(), HostArray<double>(rows, 0.5));
  }
}

TEST(Matlab, TheCollectionsStructGivesAAndB) {
  const MatWriter mat;
  const std::string names("Zeros\0\0\0A\0\0\0\0\0\0\0b\0\0\0\0\0\0\0", 24);
  const auto problem =
      mat.array("Problem", 2, 0, 1, 1,
                packed<std::uint32_t>({0x40005, 8}) + mat.element(1, names) + mat.sparse("", {{{0, 0}, 1}}, 2, 2) +
                    mat.sparse("", {{{1, 0}, 3}}, 2, 2) + mat.column("", {7, 8}));
  for (const auto& variable : {problem, mat.compressed(problem)}) {
    const Saved file(mat.file(variable));
    EXPECT_EQ(file.entries(), (Entries{{{1, 0}, 3}}));
    EXPECT_EQ(file.b(), (HostArray<double>{7, 8}));
  }
  EXPECT_HOLDS(Saved(mat.file(mat.compressed(problem + std::string(1 << 21, '\0')))).error(),
               "expands past the length");
}

TEST(Matlab, TwoMatricesNeedAChoice) {
  const MatWriter mat;
  const Saved file(mat.file(mat.sparse("K", {{{0, 0}, 1}}, 2, 2) + mat.sparse("M", {{{1, 1}, 2}}, 2, 2)));
  EXPECT_HOLDS(file.error(), "'K' (2 x 2), 'M' (2 x 2); choose one with " + file.spec("variable=NAME"));
  EXPECT_EQ(file.entries("variable=M"), (Entries{{{1, 1}, 2}}));
}

TEST(Matlab, ACompressedVariableIsCheckedAsItIsInflated) {
  const MatWriter mat;
  const Entries expected{{{0, 0}, 0.1}, {{1, 1}, 0.7}};
  const auto b = mat.compressed(mat.column("b", {7, 8}));
  const auto whole = mat.file(b + mat.compressed(mat.sparse("A", expected, 2, 2)));
  EXPECT_EQ(Saved(whole).entries(), expected);
  EXPECT_EQ(Saved(whole).b(), (HostArray<double>{7, 8}));
  for (auto at = whole.size() - 24; at < whole.size(); ++at) {
    auto damaged = whole;
    damaged[at] ^= 1;
    const Saved file(damaged);
    EXPECT_TRUE(file.error() != "no error" || file.entries() == expected) << at;
  }
  const auto huge_struct = packed<std::uint32_t>({14, 4e9, 6, 8, 2, 0});
  EXPECT_HOLDS(Saved(mat.file(mat.compressed(huge_struct))).error(), "would expand to 4000 MB");
}

TEST(Matlab, OctavesSparseLogicalIsNotTakenForDense) {
  const MatWriter mat;
  const Entries expected{{{0, 1}, 1}, {{1, 0}, 1}, {{1, 1}, 1}};
  const auto mislabelled = mat.sparse("adjacency", expected, 2, 3, false, 0x204);
  EXPECT_EQ(Saved(mat.file(mat.compressed(mislabelled))).entries(), expected);
  EXPECT_HOLDS(Saved(mat.file(mislabelled)).error(), "wrong");
}

TEST(Matlab, Version73IsReadWhereMatioHasHdf5) {
  const Saved file("", "a.mat");
  mat_t* mat = Mat_CreateVer(file.spec().c_str(), nullptr, MAT_FT_MAT73);
  if (mat == nullptr) GTEST_SKIP() << "matio was built without HDF5";
  std::vector<mat_uint32_t> rows{1, 0}, starts{0, 1, 1, 2};
  std::vector<double> values{0.5, 7};
  std::vector<std::size_t> shape{2, 3}, column{2, 1}, one{1, 1};
  mat_sparse_t sparse{2, rows.data(), 2, starts.data(), 4, 2, values.data()};
  matvar_t* fields[] = {Mat_VarCreate("A", MAT_C_SPARSE, MAT_T_DOUBLE, 2, shape.data(), &sparse, 0),
                        Mat_VarCreate("b", MAT_C_DOUBLE, MAT_T_DOUBLE, 2, column.data(), values.data(), 0), nullptr};
  matvar_t* problem = Mat_VarCreate("Problem", MAT_C_STRUCT, MAT_T_STRUCT, 2, one.data(), fields, 0);
  EXPECT_EQ(Mat_VarWrite(mat, problem, MAT_COMPRESSION_ZLIB), 0);
  Mat_VarFree(problem);
  Mat_Close(mat);
  EXPECT_EQ(file.entries(), (Entries{{{0, 2}, 7}, {{1, 0}, 0.5}}));
  EXPECT_EQ(file.b(), (HostArray<double>{0.5, 7}));
#ifdef SPARSEMARK_HAS_HDF5
  // A dataset that was never written takes no room, and reads as zeros.
  const hsize_t length = 500'000'000;
  const hid_t root = H5Fopen(file.spec().c_str(), H5F_ACC_RDWR, H5P_DEFAULT);
  const hid_t space = H5Screate_simple(1, &length, nullptr);
  H5Ldelete(root, "Problem/A/data", H5P_DEFAULT);
  H5Dclose(H5Dcreate2(root, "Problem/A/data", H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  H5Sclose(space);
  H5Fclose(root);
  EXPECT_HOLDS(file.error(), "its sparse matrices would expand to 4000 MB");
#endif
}

TEST(Matlab, ACutOrLyingFileIsRefused) {
  const MatWriter mat;
  const auto whole = mat.file(mat.sparse("A", {{{0, 0}, 1}, {{1, 1}, 2}}, 2, 2));
  for (std::size_t length = 128; length < whole.size(); length += 3) {
    EXPECT_HOLDS(Saved(whole.substr(0, length)).error(), "wrong") << length;
  }
  EXPECT_HOLDS(Saved(mat.file(mat.sparse("A", {{{2, 0}, 1}}, 2, 2))).error(), "a(A): row 3 is not from 1 to 2");
  EXPECT_HOLDS(Saved(mat.file(mat.sparse("A", {{{0, 0}, 1}}, 2, 2, false, 0x800))).error(), "complex");
  EXPECT_HOLDS(Saved(mat.file(mat.array("A", 6, 0, 3e4, 3e4, mat.element(9, "")))).error(), "more than an array of");
  EXPECT_HOLDS(Saved(mat.file(mat.array("A", 5, 1e9, 2, 2, mat.element(5, "")))).error(), "has places for");
  EXPECT_HOLDS(Saved(mat.file(mat.array("A", 6, 0, 3, 3, mat.element(9, packed<double>({1}))))).error(), "wrong");
}

}  // namespace
}  // namespace sparsemark::detail
