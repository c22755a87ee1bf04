#include "cli/arguments.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include "matrices/errors.hpp"

namespace sparsemark::detail {
namespace {

InputError error_at(const std::string& path, const toml::source_region& place, std::string_view cause) {
  const std::string line = place.begin.line > 0 ? fmt::format(":{}", place.begin.line) : "";
  return InputError(fmt::format("{}{}: {}", path, line, cause));
}

std::string as_typed(const std::string& path, const toml::node& value) {
  if (const auto* text = value.as_string()) return text->get();
  if (const auto* number = value.as_integer()) return std::to_string(number->get());
  if (const auto* number = value.as_floating_point()) return fmt::format("{}", number->get());
  if (const auto* flag = value.as_boolean()) return flag->get() ? "true" : "false";
  throw error_at(path, value.source(), "a study holds strings, numbers, booleans and lists of them, and no tables");
}

}  // namespace

std::vector<StudyOption> read_study(const std::string& path) {
  toml::table study;
  try {
    study = toml::parse_file(path);
  } catch (const toml::parse_error& error) {
    throw error_at(path, error.source(), error.description());
  }
  std::vector<StudyOption> options;
  for (const auto& [key, value] : study) {
    StudyOption option{std::string(key.str()), {}, static_cast<int>(key.source().begin.line)};
    if (const auto* list = value.as_array()) {
      for (const toml::node& element : *list) option.values.push_back(as_typed(path, element));
    } else {
      option.values.push_back(as_typed(path, value));
    }
    options.push_back(std::move(option));
  }
  return options;
}

}  // namespace sparsemark::detail
