#pragma once
// For the tests of other programs' formats. The writers follow each format's description, and share nothing with the
// readers.

#include <algorithm>
#include <cstring>
#include <random>

#include "matrices/vector_file.hpp"
#include "tests/matrices/helpers.hpp"

namespace sparsemark::detail {

/// Whole values, which every type holds, and an entry in the first and in the last place.
inline Entries random_entries(std::mt19937& random, int rows, int cols) {
  Entries entries{{{0, 0}, 3}, {{rows - 1, cols - 1}, 5}};
  for (int k = 0; k < 2 * (rows + cols); ++k) {
    const int row = random() % rows, column = random() % cols;
    entries[{row, column}] = 1 + random() % 100;
  }
  return entries;
}

/// Compressed rows, or columns. Each line is in descending order if `reversed`.
struct Lines {
  Lines(const Entries& entries, int count, bool by_columns, bool reversed = false) {
    for (int line = 0; line < count; ++line) {
      for (const auto& [at, value] : entries) {
        if ((by_columns ? at.second : at.first) != line) continue;
        const auto place = static_cast<std::ptrdiff_t>(reversed ? starts.back() : indices.size());
        indices.insert(indices.begin() + place, by_columns ? at.first : at.second);
        values.insert(values.begin() + place, value);
      }
      lengths.push_back(indices.size() - starts.back());
      starts.push_back(indices.size());
    }
  }

  std::vector<double> starts{0}, lengths, indices, values;
};

template <class Stored>
std::string packed(const std::vector<double>& numbers, bool big_endian = false) {
  std::string bytes;
  for (const double number : numbers) {
    const auto stored = static_cast<Stored>(number);
    std::string one(sizeof stored, '\0');
    std::memcpy(one.data(), &stored, sizeof stored);
    if (big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)) std::reverse(one.begin(), one.end());
    bytes += one;
  }
  return bytes;
}

inline std::string npy(const std::string& descr, const std::string& shape, const std::string& data,
                       bool fortran = false) {
  const std::string header = "{'descr': '" + descr + "', 'fortran_order': " + (fortran ? "True" : "False") +
                             ", 'shape': (" + shape + "), }  \n";
  return std::string("\x93NUMPY\1\0", 8) + packed<std::uint16_t>({static_cast<double>(header.size())}) + header + data;
}

/// A file whose name says nothing, as a SPEC with some options.
class Saved {
 public:
  explicit Saved(const std::string& bytes, const std::string& name = "a") : file_(bytes, name) {}

  std::string spec(const std::string& options = "") const {
    return file_.path() + (options.empty() ? "" : ":") + options;
  }
  Entries entries(const std::string& options = "") const { return entries_of(load_matrix(spec(options))); }
  std::string error(const std::string& options = "") const { return load_error(spec(options)); }
  HostArray<double> vector(const std::string& options = "") const { return read_vector(spec(options)); }
  std::optional<HostArray<double>> b(const std::string& options = "") const {
    return embedded_right_hand_side(spec(options));
  }

  std::pair<int, int> shape(const std::string& options = "") const {
    const auto matrix = load_matrix(spec(options));
    return {matrix.rows, matrix.cols};
  }

 private:
  ScratchFile file_;
};

}  // namespace sparsemark::detail
