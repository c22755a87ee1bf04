#pragma once

#include <string>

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

}  // namespace sparsemark::detail
