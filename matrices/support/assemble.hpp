#pragma once

#include <cstdint>
#include <vector>

#include "matrices/host_matrix.hpp"

namespace sparsemark::detail {

struct Entry {
  std::int32_t row;
  std::int32_t column;
  double value;
};

enum class Symmetry { general, symmetric, skew };

/// Appends the mirror image of each off-diagonal entry, unless the symmetry is general.
void add_mirror_entries(std::vector<Entry>& entries, Symmetry symmetry);

/// Some of a matrix's entries, grouped by band of rows. One thread can then assemble a band from all the batches,
/// without atomics and mostly within its cache.
struct EntryBatch {
  EntryBatch() = default;
  /// `rows` is the row count of the whole matrix. There must be fewer than 2³² entries, all within its shape.
  EntryBatch(const std::vector<Entry>& unordered, std::int32_t rows);

  HostArray<Entry> entries;
  std::vector<std::uint32_t> band_starts;
};

/// Sorts entries into CSR, summing duplicates and keeping zeros. The result does not depend on their order.
HostMatrix assemble(std::int32_t rows, std::int32_t cols, std::vector<EntryBatch> batches);

}  // namespace sparsemark::detail
