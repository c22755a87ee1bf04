#include "matrices/matrix_file.hpp"

#include <fmt/compile.h>

#include <algorithm>

#include "matrices/support/parallel.hpp"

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

void write_matrix(const OutputFile& output, const HostMatrix& matrix) {
  StagedFile file = output.stage();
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
