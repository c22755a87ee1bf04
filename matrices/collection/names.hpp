#pragma once

#include <optional>
#include <string>
#include <vector>

#include "matrices/collection/index.hpp"

namespace sparsemark::detail {

/// The index, downloaded if it is not cached. Throws InputError starting with `label`.
std::vector<IndexEntry> load_index(const std::string& label);

/// Whether the SPEC means a matrix of the collection and not a path. Never uses the network.
bool is_collection_name(const std::string& spec);

/// The name as the index spells it. Downloads the index unless it or the matrix is cached. Throws InputError.
std::string resolve_name(const std::string& spec);

/// What the cached index says of a name, in any letter case. Nothing if it is not there, or no index is cached.
std::optional<IndexEntry> cached_entry(const std::string& name);

/// Where a resolved name's archive is, on the server and in the cache.
std::string archive_file(const std::string& name);

}  // namespace sparsemark::detail
