#pragma once

#include <functional>
#include <string>

namespace sparsemark::detail {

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

}  // namespace sparsemark::detail
