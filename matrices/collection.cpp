#include "matrices/collection.hpp"

#include "matrices/collection/cache.hpp"
#include "matrices/collection/index.hpp"
#include "matrices/collection/names.hpp"
#include "matrices/recipe.hpp"
#include "matrices/spec.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail {

std::vector<IndexEntry> list_collection(const std::string& filter) {
  const std::string prefix = "collection:";
  auto options = trimmed(filter);
  if (lower_case(options).rfind(prefix, 0) == 0) options = trimmed(options.substr(prefix.size()));
  return filter_index(prefix + std::string(options), options);
}

std::vector<FetchedMatrix> fetch_spec(const std::string& spec) {
  std::vector<FetchedMatrix> fetched;
  for (const auto& member : expand_spec(spec, SetValues::unsymmetric)) {
    const auto source = untiled(member);
    if (!is_collection_name(source)) continue;
    const auto name = resolve_name(source);
    const auto path = fetch_archive(name);
    fetched.push_back({name, path, cached_sha256(archive_file(name))});
  }
  return fetched;
}

std::string collection_sha256(const std::string& spec) {
  if (!is_collection_name(spec)) return {};
  const auto entry = cached_entry(std::string(trimmed(spec)));
  return cached_sha256(archive_file(entry ? entry->spec() : std::string(trimmed(spec))));
}

}  // namespace sparsemark::detail
