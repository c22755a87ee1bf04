#pragma once

#include <gtest/gtest.h>
#include <omp.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "matrices/errors.hpp"
#include "matrices/spec.hpp"

namespace sparsemark::detail {

/// Keeps tests from the real collection, from any proxy and from the user's cache.
inline void isolate_from_collection() {
  setenv("SPARSEMARK_OFFLINE", "1", 1);
  setenv("SPARSEMARK_COLLECTION_URL", "file:///dev/null", 1);
  setenv("SPARSEMARK_MATRIX_CACHE", "/dev/null", 1);
  unsetenv("SPARSEMARK_COLLECTION_TIMEOUT");
  setenv("no_proxy", "*", 1);
}

/// The folder of public data, or empty.
inline std::string test_data() {
  const char* folder = std::getenv("SPARSEMARK_TEST_DATA");
  return folder != nullptr ? folder : "";
}

inline std::string contents_of(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

/// The paths of the files in and below a folder, relative to it.
inline std::set<std::string> files_under(const std::string& folder) {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) names.insert(entry.path().lexically_relative(folder));
  }
  return names;
}

/// Removed at the end of the scope.
class ScratchFolder {
 public:
  ScratchFolder() : path_(testing::TempDir() + "sparsemark-XXXXXX") { EXPECT_NE(mkdtemp(path_.data()), nullptr); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::string& path() const { return path_; }
  std::string path(const std::string& name) const { return path_ + "/" + name; }
  std::set<std::string> files() const { return files_under(path_); }

  void add(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
    std::ofstream(path(name), std::ios::binary) << text;
  }

 private:
  std::string path_;
};

/// A file in a scratch folder of its own.
class ScratchFile {
 public:
  explicit ScratchFile(const std::string& text, const std::string& name = "a.mtx") : path_(folder_.path(name)) {
    folder_.add(name, text);
  }

  const std::string& path() const { return path_; }

 private:
  ScratchFolder folder_;
  std::string path_;
};

using Specs = std::vector<std::string>;

inline Specs expand(const std::string& spec) { return expand_spec(spec, SetValues::unsymmetric); }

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

/// The error for a file of this text, with the path cut out.
inline std::string refusal(const std::string& text) {
  const ScratchFile file(text);
  auto message = load_error(file.path());
  const auto at = message.find(" " + file.path());
  return at == std::string::npos ? message : message.erase(at, file.path().size() + 1);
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
