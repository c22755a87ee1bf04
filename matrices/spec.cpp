#include "matrices/spec.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <new>
#include <optional>

#include "matrices/errors.hpp"
#include "matrices/generate/generators.hpp"
#include "matrices/read/matrix_market.hpp"
#include "matrices/recipe.hpp"
#include "matrices/sets.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail {
namespace {

/// A SPEC of the form `name` or `name:rest`.
struct Named {
  std::string name;
  std::string_view rest;
};

/// Nothing if the SPEC is a path. A file that exists wins, whatever it is called.
std::optional<Named> as_named(const std::string& spec) {
  if (trimmed(spec).empty()) throw InputError("the matrix SPEC is empty; give a file, a set or a generator");
  if (std::error_code ignored; std::filesystem::is_regular_file(spec, ignored)) return std::nullopt;
  const std::string_view text = spec;
  const auto colon = text.find(':');
  const auto name = lower_case(trimmed(text.substr(0, colon)));
  if (colon != std::string_view::npos && name.find_first_of("/.") == std::string::npos) {
    return Named{name, trimmed(text.substr(colon + 1))};
  }
  return find_generator(name) != nullptr ? std::optional(Named{name, {}}) : std::nullopt;
}

std::vector<std::string> members_of(const std::string& spec, const Named& named, SetValues values) {
  auto members = set_members("set:" + lower_case(named.rest), values);
  if (!members.empty()) return members;
  std::vector<std::string> names;
  for (const auto& set : named_sets()) names.push_back(set.name);
  throw InputError(fmt::format("{}: unknown set; the sets are {}", spec, fmt::join(names, ", ")));
}

}  // namespace

Recipe plan_matrix(const std::string& spec) {
  const auto named = as_named(spec);
  if (!named) {
    require_file(spec);
    return [spec] {
      TextFile file(spec);
      return read_matrix_market(file, file.next_line());
    };
  }
  if (named->name == "set") {
    const auto members = members_of(spec, *named, SetValues::positive_definite);
    throw InputError(fmt::format("{}: names {} matrices; give one, such as {}", spec, members.size(), members[0]));
  }
  const Generator* generator = find_generator(named->name);
  if (generator == nullptr) {
    throw InputError(fmt::format("{}: no such file or generator; the generators are {}", spec, generator_names()));
  }
  return generator->plan(Options(spec, named->rest, generator->keys));
}

std::vector<std::string> expand_spec(const std::string& spec, SetValues values) {
  if (const auto named = as_named(spec); named && named->name == "set") return members_of(spec, *named, values);
  plan_matrix(spec);
  return {spec};
}

bool is_tiled(const std::string& spec) {
  const auto named = as_named(spec);
  return named && named->name == "tile";
}

HostMatrix load_matrix(const std::string& spec) {
  try {
    return plan_matrix(spec)();
  } catch (const std::bad_alloc&) {
    throw UnsupportedInput(spec + ": ran out of memory");
  }
}

}  // namespace sparsemark::detail
