#pragma once

#include <gtest/gtest.h>
#include <omp.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <utility>

#include "matrices/errors.hpp"
#include "matrices/spec.hpp"

namespace sparsemark::detail {

/// A file in a folder of its own, both removed at the end of the scope.
class ScratchFile {
 public:
  explicit ScratchFile(const std::string& text, const std::string& name = "a.mtx")
      : folder_(testing::TempDir() + "sparsemark-XXXXXX") {
    EXPECT_NE(mkdtemp(folder_.data()), nullptr);
    path_ = folder_ + "/" + name;
    std::ofstream(path_, std::ios::binary) << text;
  }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  const std::string& path() const { return path_; }

 private:
  std::string folder_;
  std::string path_;
};

inline HostMatrix from_text(const std::string& text) { return load_matrix(ScratchFile(text).path()); }

inline std::string general(const std::string& body) { return "%%MatrixMarket matrix coordinate real general\n" + body; }

/// Values by 0-based (row, column).
using Entries = std::map<std::pair<int, int>, double>;

/// Also checks the invariants of HostMatrix.
inline Entries entries_of(const HostMatrix& matrix) {
  EXPECT_EQ(matrix.offsets.size(), matrix.rows + 1U);
  EXPECT_EQ(matrix.offsets.front(), 0);
  EXPECT_EQ(matrix.columns.size(), matrix.entries());
  EXPECT_EQ(matrix.values.size(), matrix.entries());
  Entries entries;
  for (int row = 0; row < matrix.rows; ++row) {
    int previous = -1;
    for (auto k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k) {
      EXPECT_GT(matrix.columns[k], std::exchange(previous, matrix.columns[k]));
      entries[{row, matrix.columns[k]}] = matrix.values[k];
    }
    EXPECT_LT(previous, matrix.cols);
  }
  return entries;
}

/// The message of the InputError that `action` throws, marked if it is an UnsupportedInput.
template <class Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const UnsupportedInput& error) {
    return std::string("unsupported ") + error.what();
  } catch (const InputError& error) {
    return std::string("wrong ") + error.what();
  }
  return "no error";
}

inline std::string load_error(const std::string& spec) {
  return error_of([&] { load_matrix(spec); });
}

#define EXPECT_HOLDS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

inline HostMatrix load_on_threads(const std::string& spec, int threads) {
  const int before = omp_get_max_threads();
  omp_set_num_threads(threads);
  auto matrix = load_matrix(spec);
  omp_set_num_threads(before);
  return matrix;
}

}  // namespace sparsemark::detail
