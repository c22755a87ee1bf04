#include "matrices/vector_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <utility>

#include "matrices/collection/cache.hpp"
#include "matrices/collection/names.hpp"
#include "matrices/errors.hpp"
#include "matrices/read/formats.hpp"
#include "matrices/read/number_list.hpp"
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

HostArray<double> read_vector_from(TextFile& file) {
  // A list that starts with two whole numbers looks like CSR text.
  if (const auto format = format_of(file); format != Format::market && format != Format::boeing)
    return read_number_list(file);
  return as_vector(read_matrix(file), file.name());
}

}  // namespace

HostArray<double> read_vector(const std::string& path) {
  TextFile file(path);
  return read_vector_from(file);
}

std::optional<HostArray<double>> bundled_right_hand_side(const std::string& spec) {
  std::unique_ptr<ByteSource> source;
  if (is_collection_name(spec)) {
    source = open_archive_member(resolve_name(spec), "_b");
  } else if (std::error_code ignored; std::filesystem::is_regular_file(spec, ignored)) {
    source = open_member(spec, "", "_b");
  }
  if (!source) return std::nullopt;
  TextFile file(spec, std::move(source));
  return read_vector_from(file);
}

void write_vector(const OutputFile& output, const HostArray<double>& vector) {
  StagedFile file = output.stage();
  file.write(fmt::format("%%MatrixMarket matrix array real general\n{} 1\n", vector.size()));
  constexpr std::size_t block = 1 << 16;
  for (std::size_t i = 0; i < vector.size(); i += block) {
    file.write(fmt::format("{}\n", fmt::join(&vector[i], vector.data() + std::min(i + block, vector.size()), "\n")));
  }
  file.commit();
}

}  // namespace sparsemark::detail
