#include "matrices/vector_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <utility>

#include "matrices/collection/cache.hpp"
#include "matrices/collection/names.hpp"
#include "matrices/errors.hpp"
#include "matrices/read/amgx.hpp"
#include "matrices/read/formats.hpp"
#include "matrices/read/kept_pipes.hpp"
#include "matrices/read/number_list.hpp"
#include "matrices/recipe.hpp"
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

HostArray<double> read_vector_from(TextFile& file, const FileSpec& spec = {}) {
  // A list that starts with whole numbers looks like one of these.
  const Format format = format_of(file);
  const bool list = format == Format::unknown || format == Format::csr_text || format == Format::metis ||
                    format == Format::triplets || (format == Format::hypre_matrix && !has_hypre_name(file.name()));
  if (list && spec.format.empty()) {
    spec.allow_only({}, "a list of numbers");
    return read_number_list(file);
  }
  const Variables variables = read_variables(file, spec);
  return as_vector(load_variable(file, choose_vector(variables, file.name(), spec.variable)), file.name());
}

/// The file that a SPEC names, if it can be read again: a pipe can only if it has been kept.
std::optional<FileSpec> lasting_file(const std::string& spec) {
  const auto path = file_named_by(spec);
  std::error_code ignored;
  if (!path || !std::filesystem::is_regular_file(path_to_read(*path), ignored) || plan_rows(spec)) return std::nullopt;
  return parse_file_spec(spec);
}

}  // namespace

HostArray<double> read_vector(const std::string& spec) {
  const FileSpec chosen = parse_file_spec(spec);
  TextFile file(chosen.path);
  return read_vector_from(file, chosen);
}

std::vector<std::string> files_of_vector(const std::string& spec) {
  return hypre_parts(file_named_by(spec).value_or(spec));
}

std::optional<HostArray<double>> embedded_right_hand_side(const std::string& spec) {
  const auto chosen = lasting_file(spec);
  if (!chosen) return std::nullopt;
  TextFile file(chosen->path);
  const Format format = format_of(file);
  const bool amgx = format == Format::market && declares_amgx_rhs(file.head());
  if (!amgx && format != Format::octave && !is_binary(format)) return std::nullopt;
  const Variables variables = read_variables(file, *chosen);
  const Variable* b = right_hand_side_of(variables, choose_matrix(variables, file.name(), chosen->variable));
  if (b == nullptr) return std::nullopt;
  return as_vector(load_variable(file, *b), file.name());
}

std::optional<HostArray<double>> bundled_right_hand_side(const std::string& spec) {
  std::unique_ptr<ByteSource> source;
  if (is_collection_name(spec)) {
    source = open_archive_member(resolve_name(spec), "_b");
  } else if (std::error_code ignored; std::filesystem::is_regular_file(spec, ignored)) {
    source = open_member(spec, "", "_b");
  }
  if (!source) return embedded_right_hand_side(spec);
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
