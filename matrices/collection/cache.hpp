#pragma once

#include <functional>
#include <string>

#include "matrices/host_matrix.hpp"
#include "matrices/read/byte_source.hpp"

namespace sparsemark::detail {

/// They come from the environment, so that worker processes share them.
struct CollectionSettings {
  std::string cache;         ///< SPARSEMARK_MATRIX_CACHE; empty if there is no home folder either
  std::string url;           ///< SPARSEMARK_COLLECTION_URL, without a final slash
  bool offline = false;      ///< SPARSEMARK_OFFLINE
  long timeout_seconds = 0;  ///< SPARSEMARK_COLLECTION_TIMEOUT: for connecting, and for a transfer that has stalled
};

/// Throws InputError for a value that makes no sense.
CollectionSettings collection_settings();

// The cache is laid out as the server is, so one `file` names both: `files/ssstats.csv`, `MM/HB/nos7.tar.gz`.
// docs/collection.md describes the layout, which later releases must keep reading.

std::string cache_path(const std::string& file);

bool is_cached(const std::string& file);

/// Returns cache_path(file), after downloading it if need be. check(path) throws InputError to reject what arrived.
/// Of several processes that want the same file, one downloads and the others wait. Errors start with `label`.
std::string fetch_file(const std::string& file, const std::string& label,
                       const std::function<void(const std::string&)>& check);

/// The SHA-256 recorded at the download, or computed now for a file that was copied in. Empty if it is not cached.
std::string cached_sha256(const std::string& file);

/// Throws InputError if a cached file no longer has its recorded SHA-256.
void require_unchanged(const std::string& file);

// `name` is a resolved GROUP/NAME. These throw InputError.

/// The path of the name's archive, after downloading it and checking it against the index if it is not cached.
std::string fetch_archive(const std::string& name);

/// Fetches the archive and opens its member NAME/NAME`suffix`.mtx. Null if it has none.
std::unique_ptr<ByteSource> open_archive_member(const std::string& name, const std::string& suffix);

/// A matrix that the index shows to be complex or too large is refused before it is downloaded.
HostMatrix load_collection_matrix(const std::string& name);

}  // namespace sparsemark::detail
