#include "matrices/vector_file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "matrices/errors.hpp"
#include "matrices/read/market_header.hpp"
#include "matrices/read/matrix_market.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail {
namespace {

HostArray<double> as_vector(const HostMatrix& matrix, const std::string& path) {
  if (matrix.rows != 1 && matrix.cols != 1) {
    throw InputError(
        fmt::format("{}: holds a {} x {} matrix, not one column or one row", path, matrix.rows, matrix.cols));
  }
  HostArray<double> vector(std::int64_t{matrix.rows} * matrix.cols, 0.0);
  for (std::int64_t row = 0; row < matrix.rows; ++row) {
    for (auto k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k)
      vector[row + matrix.columns[k]] = matrix.values[k];
  }
  return vector;
}

HostArray<double> read_list(TextFile& file, std::string_view line) {
  HostArray<double> vector;
  for (; !line.empty(); line = file.next_line()) {
    for (auto word : split_words(line.substr(0, line.find_first_of("%#")))) {
      // "1, 5" is two numbers. "1,5" may be one, so it is refused.
      if (word.size() > 1 && word.back() == ',') word.remove_suffix(1);
      const auto number = parse_real(word);
      if (!number) file.fail(file.line(), why_not_real(word));
      vector.push_back(*number);
    }
  }
  if (vector.empty()) file.fail(file.line(), "the file holds no numbers");
  return vector;
}

}  // namespace

HostArray<double> read_vector(const std::string& path) {
  TextFile file(path);
  const auto first = file.next_line();
  return is_market_banner(first) ? as_vector(read_matrix_market(file, first), path) : read_list(file, first);
}

void write_vector(const std::string& path, const HostArray<double>& vector) {
  std::ofstream file(path, std::ios::binary);
  file << fmt::format("%%MatrixMarket matrix array real general\n{} 1\n", vector.size());
  for (std::size_t i = 0; file && i < vector.size(); ++i) file << fmt::format("{}\n", vector[i]);
  if (file) file.close();
  if (!file) throw InputError(path + ": cannot be written: " + lower_case(std::generic_category().message(errno)));
}

}  // namespace sparsemark::detail
