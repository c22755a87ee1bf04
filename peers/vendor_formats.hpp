#pragma once
// Conversions to the GPU libraries' other formats.

#include <algorithm>
#include <limits>

#include "peers/blocks.hpp"

namespace sparsemark::detail {

/// A matrix on the device in the vendors' sliced ELL format: slices stored column by column, padded with column −1.
template <class T>
struct SlicedEll {
  static constexpr int height = 32;

  /// Converts on the host, since the libraries have no routine for it. Throws UnsupportedInput if the padding would
  /// more than treble the matrix, where this format has no hope.
  explicit SlicedEll(const device::BasicMatrix<T>& a);

  std::int64_t slices;
  std::int64_t stored = 0;  ///< entries and padding
  std::shared_ptr<std::int32_t> offsets;
  std::shared_ptr<std::int32_t> columns;
  std::shared_ptr<T> values;
};

template <class T>
SlicedEll<T>::SlicedEll(const device::BasicMatrix<T>& a) : slices((a.rows + height - 1) / height) {
  const auto row_offsets = device::download_array(a.narrow_offsets(), a.rows + 1);
  const auto length = [&](std::int64_t row) { return row < a.rows ? row_offsets[row + 1] - row_offsets[row] : 0; };
  const std::int64_t limit = std::min<std::int64_t>(3 * a.entries + 65536, std::numeric_limits<std::int32_t>::max());
  HostArray<std::int32_t> begin(slices + 1);
  begin[0] = 0;
  for (std::int64_t slice = 0; slice < slices; ++slice) {
    int longest = 0;
    for (int i = 0; i < height; ++i) longest = std::max(longest, length(slice * height + i));
    stored += std::int64_t{longest} * height;
    if (stored > limit) throw UnsupportedInput("sliced ELL would be mostly padding");
    begin[slice + 1] = static_cast<std::int32_t>(stored);
  }

  const auto csr_columns = device::download_array(a.columns.get(), a.entries);
  const auto csr_values = device::download_array(a.values.get(), a.entries);
  HostArray<std::int32_t> ell_columns(stored);
  HostArray<T> ell_values(stored);
#pragma omp parallel for
  for (std::int64_t slice = 0; slice < slices; ++slice) {
    for (std::int32_t at = begin[slice]; at < begin[slice + 1]; ++at) {
      const std::int64_t row = slice * height + at % height;
      const int step = (at - begin[slice]) / height;
      const bool real = step < length(row);
      ell_columns[at] = real ? csr_columns[row_offsets[row] + step] : -1;
      ell_values[at] = real ? csr_values[row_offsets[row] + step] : 0;
    }
  }
  offsets = device::upload_array(begin);
  columns = device::upload_array(ell_columns);
  values = device::upload_array(ell_values);
}

/// A matrix on the device in block CSR, each block stored row by row.
template <class T>
struct BlockCsr {
  /// Converts on the host. Unless it is given a size of block, it takes the one with the fewest bytes, and throws
  /// UnsupportedInput if the matrix has no dense blocks.
  explicit BlockCsr(const device::BasicMatrix<T>& a, int given_size = 0);

  BlockChoice choice{};
  std::int64_t blocks = 0;
  std::shared_ptr<std::int32_t> offsets;
  std::shared_ptr<std::int32_t> columns;
  std::shared_ptr<T> values;
};

template <class T>
BlockCsr<T>::BlockCsr(const device::BasicMatrix<T>& a, int given_size) {
  const auto csr_offsets = device::download_array(a.narrow_offsets(), a.rows + 1);
  const auto csr_columns = device::download_array(a.columns.get(), a.entries);
  choice = given_size > 0 ? BlockChoice{given_size, 0} : best_blocks(a, csr_offsets.data(), csr_columns.data());
  const std::int64_t size = choice.size;
  HostArray<std::int32_t> begin(1, 0);
  HostArray<std::int32_t> places;
  for (std::int64_t row = 0; row < a.rows; row += size) {
    for (auto j = csr_offsets[row]; j < csr_offsets[row + size]; ++j) places.push_back(csr_columns[j] / choice.size);
    std::sort(places.begin() + begin.back(), places.end());
    places.erase(std::unique(places.begin() + begin.back(), places.end()), places.end());
    begin.push_back(static_cast<std::int32_t>(places.size()));
  }
  blocks = begin.back();

  const auto csr_values = device::download_array(a.values.get(), a.entries);
  HostArray<T> dense(blocks * size * size, 0);
#pragma omp parallel for
  for (std::int64_t row = 0; row < a.rows; ++row) {
    for (auto j = csr_offsets[row]; j < csr_offsets[row + 1]; ++j) {
      const auto block = std::lower_bound(places.begin() + begin[row / size], places.begin() + begin[row / size + 1],
                                          csr_columns[j] / size);
      dense[((block - places.begin()) * size + row % size) * size + csr_columns[j] % size] = csr_values[j];
    }
  }
  offsets = device::upload_array(begin);
  columns = device::upload_array(places);
  values = device::upload_array(dense);
}

}  // namespace sparsemark::detail
