#include "matrices/sparsity_plot.hpp"

#include <algorithm>
#include <cmath>

#include "matrices/support/parallel.hpp"

namespace sparsemark::detail {
namespace {

constexpr std::int64_t most_cells = 48;
constexpr std::size_t most_bins = 24;

/// The first of `count` rows or columns that falls in `cell`, where index i falls in cell ⌊i·cells/count⌋.
std::int64_t first_in(std::int64_t cell, std::int64_t cells, std::int64_t count) {
  return ceil_divide(cell * count, cells);
}

/// The entries in each cell of the rows from `begin` to `end`.
std::vector<std::int64_t> count_band(const HostMatrix& matrix, std::int64_t begin, std::int64_t end, int width) {
  std::vector<std::int64_t> counts(width);
  std::vector<std::int64_t> limits(width);
  for (int cell = 0; cell < width; ++cell) limits[cell] = first_in(cell + 1, width, matrix.cols);
  // A multiplication where a division would cost more than reading the entry. It is right or one too low.
  const std::int64_t scale = width == 0 ? 0 : (std::int64_t{width} << 32) / matrix.cols;
  for (auto j = matrix.offsets[begin]; j < matrix.offsets[end]; ++j) {
    const std::int64_t cell = matrix.columns[j] * scale >> 32;
    ++counts[cell + (matrix.columns[j] >= limits[cell] ? 1 : 0)];
  }
  return counts;
}

/// Empty bins of one length each up to `exact`, and then up to each power of two.
std::vector<LengthBin> bins_between(std::int64_t shortest, std::int64_t longest, std::int64_t exact) {
  std::vector<LengthBin> bins;
  for (std::int64_t from = shortest; from <= longest; from = bins.back().to + 1) {
    std::int64_t to = std::min(from, exact);
    while (to < from) to *= 2;
    bins.push_back({from, std::min(to, longest), 0});
  }
  return bins;
}

}  // namespace

std::vector<std::string> thumbnail(const HostMatrix& matrix) {
  const auto height = static_cast<int>(std::min<std::int64_t>(matrix.rows, most_cells));
  const auto width = static_cast<int>(std::min<std::int64_t>(matrix.cols, most_cells));
  std::vector<std::vector<std::int64_t>> bands(height);
  for_each_task(height, [&](std::int64_t band) {
    bands[band] =
        count_band(matrix, first_in(band, height, matrix.rows), first_in(band + 1, height, matrix.rows), width);
  });
  std::int64_t fullest = 0;
  for (const auto& band : bands) {
    for (const std::int64_t count : band) fullest = std::max(fullest, count);
  }

  std::vector<std::string> lines(height);
  for (int band = 0; band < height; ++band) {
    for (const std::int64_t count : bands[band]) {
      const long digit = count == 0         ? 0
                         : count == fullest ? 9
                                            : 1 + std::lround(8 * std::log(count) / std::log(fullest));
      lines[band] += static_cast<char>('0' + digit);
    }
  }
  return lines;
}

std::vector<LengthBin> row_length_bins(const HostMatrix& matrix) {
  if (matrix.rows == 0) return {};
  const auto length = [&](std::int64_t row) { return matrix.offsets[row + 1] - matrix.offsets[row]; };
  std::int64_t shortest = length(0);
  std::int64_t longest = length(0);
  for (std::int64_t row = 1; row < matrix.rows; ++row) {
    shortest = std::min(shortest, length(row));
    longest = std::max(longest, length(row));
  }

  std::vector<LengthBin> bins;
  for (std::int64_t exact = 1024; exact >= 1 && (bins.empty() || bins.size() > most_bins); exact /= 2) {
    bins = bins_between(shortest, longest, exact);
  }
  bins.resize(std::min(bins.size(), most_bins));
  bins.back().to = longest;

  for (std::int64_t row = 0, bin = 0; row < matrix.rows; ++row) {
    while (length(row) > bins[bin].to) ++bin;
    while (length(row) < bins[bin].from) --bin;
    ++bins[bin].rows;
  }
  return bins;
}

}  // namespace sparsemark::detail
