#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sparsemark::detail {

class TextFile;

/// One matrix of the SuiteSparse Matrix Collection.
struct IndexEntry {
  std::string group;
  std::string name;
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t entries = 0;  ///< in both triangles, with explicit zeros
  bool real = true;          ///< false if complex
  bool spd = false;          ///< real, symmetric and positive definite
  std::string kind;          ///< such as "structural problem"

  std::string spec() const { return group + "/" + name; }
};

/// Whether a word could be a group or a name. Such a word is safe in a path and in a URL.
bool is_index_word(std::string_view word);

/// Parses ssstats.csv. Throws InputError naming the bad line.
std::vector<IndexEntry> read_index(TextFile& file);

/// The entries of the index that match `options`, such as `group=HB,spd=yes,max-rows=1e4`, in the index's order.
/// Throws InputError starting with `spec`; for a bad option it does so before any download.
std::vector<IndexEntry> filter_index(const std::string& spec, std::string_view options);

}  // namespace sparsemark::detail
