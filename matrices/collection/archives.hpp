#pragma once

#include <string>

#include "matrices/host_matrix.hpp"
#include "matrices/read/byte_source.hpp"

namespace sparsemark::detail {

// `name` is a resolved GROUP/NAME. These throw InputError.

/// The path of the name's archive, after downloading it and checking it against the index if it is not cached.
std::string fetch_archive(const std::string& name);

/// Fetches the archive and opens its member NAME/NAME`suffix`.mtx. Null if it has none.
std::unique_ptr<ByteSource> open_archive_member(const std::string& name, const std::string& suffix);

/// A matrix that the index shows to be complex or too large is refused before it is downloaded.
HostMatrix load_collection_matrix(const std::string& name);

}  // namespace sparsemark::detail
