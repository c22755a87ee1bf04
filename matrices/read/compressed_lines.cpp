#include "matrices/read/compressed_lines.hpp"

#include <algorithm>
#include <utility>

#include "matrices/support/parallel.hpp"

namespace sparsemark::detail {
namespace {

bool indices_ascend(const CompressedLines& lines) {
  const std::int64_t count = lines.starts.size() - 1;
  return count == find_first(count, [&](std::int64_t line) {
           const auto end = lines.indices.begin() + lines.starts[line + 1];
           return std::adjacent_find(lines.indices.begin() + lines.starts[line], end, std::greater_equal<>()) != end;
         });
}

}  // namespace

bool CompressedLines::spans(std::int64_t entries) const {
  return starts.front() == 0 && starts.back() == entries && std::is_sorted(starts.begin(), starts.end());
}

std::vector<EntryBatch> batch_lines(std::int32_t rows, const CompressedLines& lines, const std::int32_t* indices,
                                    const double* values, Symmetry symmetry) {
  constexpr std::int64_t batch_length = 1 << 16;
  const auto count = lines.starts.back();
  std::vector<EntryBatch> batches(ceil_divide(count, batch_length));
  for_each_task(batches.size(), [&](std::int64_t batch) {
    const auto begin = batch * batch_length;
    const auto after = std::upper_bound(lines.starts.begin(), lines.starts.end(), begin);
    auto line = static_cast<std::int32_t>(after - lines.starts.begin() - 1);
    std::vector<Entry> entries;
    entries.reserve(std::min(count - begin, batch_length));
    for (auto k = begin; k < std::min(count, begin + batch_length); ++k) {
      while (lines.starts[line + 1] <= k) ++line;
      Entry entry{line, indices[k], values == nullptr ? 1 : values[k]};
      if (lines.by_columns) std::swap(entry.row, entry.column);
      entries.push_back(entry);
    }
    add_mirror_entries(entries, symmetry);
    batches[batch] = EntryBatch(entries, rows);
  });
  return batches;
}

HostMatrix assemble_lines(std::int32_t rows, std::int32_t cols, CompressedLines lines, Symmetry symmetry) {
  if (!lines.by_columns && symmetry == Symmetry::general && !lines.values.empty() && indices_ascend(lines)) {
    return {rows, cols, std::move(lines.starts), std::move(lines.indices), std::move(lines.values)};
  }
  auto batches =
      batch_lines(rows, lines, lines.indices.data(), lines.values.empty() ? nullptr : lines.values.data(), symmetry);
  lines = {};  // Makes room for the result.
  return assemble(rows, cols, std::move(batches));
}

}  // namespace sparsemark::detail
