#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace sparsemark::detail {

using Json = nlohmann::ordered_json;

/// Strict JSON: a NaN becomes null, and bytes of a file name that are not UTF-8 become U+FFFD.
inline std::string to_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace sparsemark::detail
