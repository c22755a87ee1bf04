#include "matrices/read/file_spec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "matrices/errors.hpp"
#include "matrices/generate/options.hpp"
#include "matrices/read/text_file.hpp"
#include "matrices/support/limits.hpp"

namespace sparsemark::detail {
namespace {

std::optional<std::string> existing_file(const std::string& name) {
  for (const std::string& path : {name, name + ".00000"}) {
    std::error_code ignored;
    if (std::filesystem::exists(path, ignored) && !std::filesystem::is_directory(path, ignored)) return path;
  }
  return std::nullopt;
}

}  // namespace

void FileSpec::allow_only(std::initializer_list<const char*> keys, const char* kind) const {
  for (const auto& key : given) {
    if (std::count(keys.begin(), keys.end(), key) == 0) {
      throw InputError(fmt::format("{}: the option {} does not apply to {}", path, key, kind));
    }
  }
}

std::optional<std::string> file_named_by(const std::string& spec) {
  const auto whole = existing_file(spec);
  return whole ? whole : existing_file(spec.substr(0, spec.rfind(':')));
}

FileSpec parse_file_spec(const std::string& spec) {
  FileSpec file;
  file.path = file_named_by(spec).value_or(spec);
  require_file(file.path);
  if (existing_file(spec)) return file;

  const std::vector<std::string> keys{"variable", "format", "base", "sizes", "rows", "cols", "symmetry"};
  const Options options(spec, trimmed(std::string_view(spec).substr(spec.rfind(':') + 1)), keys);
  for (const auto& key : keys) {
    if (options.has(key)) file.given.push_back(key);
  }
  if (options.has("variable")) file.variable = options.as_typed("variable");
  if (options.has("variable") && file.variable.empty()) options.fail("variable needs a name");
  if (options.has("format")) file.format = options.choice("format", {"triplets", "csr", "csc"});
  if (options.has("base")) file.base = options.whole("base", 0, 0, 1);
  if (options.has("sizes")) file.sizes = options.choice("sizes", {"yes", "no"}) == "yes";
  if (options.has("rows")) file.rows = options.whole("rows", 0, 0, max_dimension);
  if (options.has("cols")) file.cols = options.whole("cols", 0, 0, max_dimension);
  file.symmetric = options.choice("symmetry", {"general", "symmetric"}) == "symmetric";
  return file;
}

}  // namespace sparsemark::detail
