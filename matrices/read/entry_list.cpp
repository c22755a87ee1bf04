#include "matrices/read/entry_list.hpp"

#include <algorithm>
#include <utility>

#include "matrices/support/limits.hpp"
#include "matrices/support/parallel.hpp"

namespace sparsemark::detail {

void EntryList::add(const TextFile& file, Entry entry) {
  constexpr std::int64_t piece_length = 1 << 16;
  if (size_++ % piece_length == 0) {
    require_few_duplicates(file.place(file.line()), last_index_ + 1.0, last_index_ + 1.0, size_);
    require_room(file.place(file.line()), 0, 0, size_, assembled_entry_bytes);
    pieces_.emplace_back();
  }
  last_index_ = std::max({last_index_, entry.row, entry.column});
  pieces_.back().push_back(entry);
}

HostMatrix EntryList::assemble(std::int64_t rows, std::int64_t cols, std::int64_t first_row, std::int64_t first_column,
                               Symmetry symmetry) {
  std::vector<EntryBatch> batches(pieces_.size());
  for_each_task(pieces_.size(), [&](std::int64_t piece) {
    auto entries = std::move(pieces_[piece]);
    for (auto& entry : entries) {
      entry.row -= first_row;
      entry.column -= first_column;
    }
    add_mirror_entries(entries, symmetry);
    batches[piece] = EntryBatch(entries, rows);
  });
  return detail::assemble(rows, cols, std::move(batches));
}

}  // namespace sparsemark::detail
