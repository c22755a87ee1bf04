#include "matrices/collection/settings.hpp"

#include <cstdlib>

#include "matrices/errors.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail {
namespace {

/// An empty variable counts as unset.
std::string variable(const char* name, const std::string& suffix, const std::string& otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value + suffix : otherwise;
}

}  // namespace

CollectionSettings collection_settings() {
  CollectionSettings settings;
  settings.cache = variable("HOME", "/.cache/sparsemark/matrices", "");
  settings.cache = variable("XDG_CACHE_HOME", "/sparsemark/matrices", settings.cache);
  settings.cache = variable("SPARSEMARK_CACHE", "/matrices", settings.cache);
  settings.cache = variable("SPARSEMARK_MATRIX_CACHE", "", settings.cache);

  settings.url = variable("SPARSEMARK_COLLECTION_URL", "", "https://sparse.tamu.edu");
  settings.url.erase(settings.url.find_last_not_of('/') + 1);

  const auto offline = lower_case(variable("SPARSEMARK_OFFLINE", "", "0"));
  settings.offline = offline != "0" && offline != "no" && offline != "false" && offline != "off";

  const auto timeout = variable("SPARSEMARK_COLLECTION_TIMEOUT", "", "30");
  settings.timeout_seconds = parse_whole(timeout).value_or(0);
  if (settings.timeout_seconds < 1 || settings.timeout_seconds > 3600) {
    throw InputError("SPARSEMARK_COLLECTION_TIMEOUT: " + why_not_whole("the count of seconds", timeout, 1, 3600));
  }
  return settings;
}

}  // namespace sparsemark::detail
