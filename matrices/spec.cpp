#include "matrices/spec.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <new>
#include <optional>

#include "matrices/collection/cache.hpp"
#include "matrices/collection/index.hpp"
#include "matrices/collection/names.hpp"
#include "matrices/errors.hpp"
#include "matrices/folder.hpp"
#include "matrices/generate/generators.hpp"
#include "matrices/poly_mesh.hpp"
#include "matrices/read/formats.hpp"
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

/// Nothing if the SPEC is a path. A file that exists wins, whatever it is called, and so does a folder named mesh.
std::optional<Named> as_named(const std::string& spec) {
  if (trimmed(spec).empty()) throw InputError("the matrix SPEC is empty; give a file, a name, a set or a generator");
  if (std::error_code ignored; std::filesystem::is_regular_file(spec, ignored)) return std::nullopt;
  if (std::error_code ignored; lower_case(spec) == "mesh" && std::filesystem::exists(spec, ignored))
    return std::nullopt;
  const std::string_view text = spec;
  const auto colon = text.find(':');
  const auto name = lower_case(trimmed(text.substr(0, colon)));
  if (colon != std::string_view::npos && name.find_first_of("/.") == std::string::npos) {
    const bool reserved = name == "set" || name == "collection" || find_generator(name) != nullptr;
    if (!reserved && file_named_by(spec)) return std::nullopt;
    return Named{name, trimmed(text.substr(colon + 1))};
  }
  return find_generator(name) != nullptr ? std::optional(Named{name, {}}) : std::nullopt;
}

std::vector<std::string> members_of_set(const std::string& spec, const Named& named, SetValues values) {
  auto members = set_members("set:" + lower_case(named.rest), values);
  if (!members.empty()) return members;
  std::vector<std::string> names;
  for (const auto& set : named_sets()) names.push_back(set.name);
  throw InputError(fmt::format("{}: unknown set; the sets are {}", spec, fmt::join(names, ", ")));
}

std::vector<std::string> members_of_filter(const std::string& spec, const Named& named) {
  std::vector<std::string> members;
  for (const auto& entry : filter_index(spec, named.rest)) members.push_back(entry.spec());
  if (members.empty()) throw InputError(spec + ": no matrix in the collection's index matches");
  return members;
}

/// The members of a set, a filter or a folder. Empty for a SPEC of any other kind.
std::vector<std::string> members_of(const std::string& spec, SetValues values) {
  const auto named = as_named(spec);
  if (named && named->name == "set") return members_of_set(spec, *named, values);
  if (named && named->name == "collection") return members_of_filter(spec, *named);
  if (named || poly_mesh_at(spec)) return {};
  if (std::error_code ignored; std::filesystem::is_directory(spec, ignored)) return matrix_files_in(spec);
  return {};
}

Options generator_options(const std::string& spec, const Named& named) {
  const Generator* generator = find_generator(named.name);
  if (generator == nullptr) {
    throw InputError(fmt::format("{}: no such file or generator; the generators are {}", spec, generator_names()));
  }
  return {spec, named.rest, generator->keys};
}

}  // namespace

RowRecipe plan_rows(const std::string& spec) {
  const auto named = as_named(spec);
  if (!named || named->name == "set" || named->name == "collection") return {};
  const auto options = generator_options(spec, *named);
  return find_generator(named->name)->plan(options);
}

Recipe plan_matrix(const std::string& spec) {
  const auto members = members_of(spec, SetValues::positive_definite);
  if (members.size() == 1) return plan_matrix(members[0]);
  if (!members.empty()) {
    throw InputError(fmt::format("{}: names {} matrices; give one, such as {}", spec, members.size(), members[0]));
  }
  if (const RowRecipe rows = plan_rows(spec)) return [rows] { return rows({}); };
  if (const auto folder = poly_mesh_at(spec)) return [folder] { return read_poly_mesh(*folder); };
  if (is_collection_name(spec)) return [name = resolve_name(spec)] { return load_collection_matrix(name); };
  return [chosen = parse_file_spec(spec)] {
    TextFile file(chosen.path);
    return read_matrix(file, chosen);
  };
}

std::vector<std::string> expand_spec(const std::string& spec, SetValues values) {
  if (auto members = members_of(spec, values); !members.empty()) return members;
  if (is_collection_name(spec)) return {resolve_name(spec)};
  plan_matrix(spec);
  return {spec};
}

std::string untiled(const std::string& spec) {
  return is_tiled(spec) ? untiled(generator_options(spec, *as_named(spec)).path("of")) : spec;
}

std::vector<std::string> files_of(const std::string& spec) {
  std::vector<std::string> files;
  for (const std::string& member : expand_spec(spec, SetValues::positive_definite)) {
    const std::string source = untiled(member);
    if (as_named(source)) continue;
    if (const auto folder = poly_mesh_at(source)) {
      for (const auto& entry : std::filesystem::directory_iterator(*folder)) files.push_back(entry.path());
    } else if (is_collection_name(source)) {
      files.push_back(cache_path(archive_file(source)));
    } else {
      for (auto& part : hypre_parts(file_named_by(source).value_or(source))) files.push_back(std::move(part));
    }
  }
  return files;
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
