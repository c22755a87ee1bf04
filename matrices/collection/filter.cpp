#include "matrices/collection/filter.hpp"

#include <limits>

#include "matrices/collection/names.hpp"
#include "matrices/generate/options.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail {
namespace {

struct Range {
  Range(const Options& options, const std::string& what)
      : least(options.whole("min-" + what, 0, 0, any)), most(options.whole("max-" + what, any, 0, any)) {}
  bool holds(std::int64_t count) const { return least <= count && count <= most; }

  static constexpr std::int64_t any = std::numeric_limits<std::int64_t>::max();
  std::int64_t least;
  std::int64_t most;
};

}  // namespace

std::vector<IndexEntry> filter_index(const std::string& spec, std::string_view options) {
  const Options given(
      spec, options,
      {"group", "name", "kind", "spd", "min-rows", "max-rows", "min-cols", "max-cols", "min-entries", "max-entries"});
  const auto group = given.text("group"), name = given.text("name"), kind = given.text("kind");
  const auto spd = given.choice("spd", {"any", "yes", "no"});
  const Range rows(given, "rows"), cols(given, "cols"), entries(given, "entries");
  const auto has_part = [](const std::string& text, const std::string& part) {
    return lower_case(text).find(part) != std::string::npos;
  };

  std::vector<IndexEntry> matches;
  for (const auto& entry : load_index(spec)) {
    if ((group.empty() || lower_case(entry.group) == group) && has_part(entry.name, name) &&
        has_part(entry.kind, kind) && (spd == "any" || entry.spd == (spd == "yes")) && rows.holds(entry.rows) &&
        cols.holds(entry.cols) && entries.holds(entry.entries)) {
      matches.push_back(entry);
    }
  }
  return matches;
}

}  // namespace sparsemark::detail
