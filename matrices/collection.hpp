#pragma once

#include <string>
#include <vector>

#include "matrices/collection/index.hpp"

namespace sparsemark::detail {

// The SuiteSparse Matrix Collection, as commands use it. The cache, the address and offline mode come from the
// environment: see collection/settings.hpp. Everything here throws InputError.

/// The entries of the index that match a filter such as `group=HB,spd=yes`, with or without `collection:` before it.
/// An empty filter matches all. Downloads the index if it is not cached.
std::vector<IndexEntry> list_collection(const std::string& filter);

struct FetchedMatrix {
  std::string name;  ///< GROUP/NAME
  std::string path;  ///< of the cached archive
  std::string sha256;
};

/// Makes sure that the collection matrices that a SPEC needs are cached: a name, the members of a set or filter, or
/// what a `tile` repeats. Empty for a SPEC that needs none. Stops at the first failure; to go on past one, call it for
/// each member of expand_spec.
std::vector<FetchedMatrix> fetch_spec(const std::string& spec);

/// The SHA-256 of the archive of a cached collection matrix, and empty for any other SPEC. Never uses the network.
std::string collection_sha256(const std::string& spec);

}  // namespace sparsemark::detail
