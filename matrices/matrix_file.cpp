#include "matrices/matrix_file.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <filesystem>

#include "matrices/errors.hpp"
#include "matrices/read/byte_source.hpp"
#include "matrices/support/parallel.hpp"
#include "matrices/support/staged_file.hpp"

namespace sparsemark::detail {
namespace {

std::string entry_lines(const HostMatrix& matrix, std::int64_t begin, std::int64_t end) {
  fmt::memory_buffer text;
  auto row = std::upper_bound(matrix.offsets.begin(), matrix.offsets.end(), begin) - matrix.offsets.begin();
  for (auto k = begin; k < end; ++k) {
    while (matrix.offsets[row] <= k) ++row;
    fmt::format_to(fmt::appender(text), FMT_COMPILE("{} {} {}\n"), row, matrix.columns[k] + 1, matrix.values[k]);
  }
  return fmt::to_string(text);
}

}  // namespace

void write_matrix(const std::string& path, const HostMatrix& matrix) {
  if (is_packed_extension(std::filesystem::path(path).extension())) {
    throw InputError(path + ": the file would be plain text; give a name ending in .mtx, and compress it afterwards");
  }
  StagedFile file(path);
  file.write(fmt::format("%%MatrixMarket matrix coordinate real general\n{} {} {}\n", matrix.rows, matrix.cols,
                         matrix.entries()));
  constexpr std::int64_t round_length = 256 * block_length;
  for (std::int64_t first = 0; first < matrix.entries(); first += round_length) {
    const auto texts = map_blocks(std::min(round_length, matrix.entries() - first), [&](auto begin, auto end) {
      return entry_lines(matrix, first + begin, first + end);
    });
    for (const auto& text : texts) file.write(text);
  }
  file.commit();
}

}  // namespace sparsemark::detail
