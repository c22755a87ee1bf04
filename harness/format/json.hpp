#pragma once
// Any record of harness/results/fields.hpp as JSON, and back. No other folder handles JSON values.

#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "harness/results/fields.hpp"

namespace sparsemark::detail {

using Json = nlohmann::ordered_json;

template <template <class...> class Template, class T>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template, Template<Arguments...>> = true;

template <class T, class = void>
inline constexpr bool is_record = false;
template <class T>
inline constexpr bool is_record<T, std::void_t<decltype(T::field_names)>> = true;

template <class T, class = void>
inline constexpr bool is_flat = false;
template <class T>
inline constexpr bool is_flat<T, typename T::Flat> = true;
template <class T>
inline constexpr bool is_flat<std::optional<T>> = is_flat<T>;

template <class T>
Json encoded(const T& value) {
  if constexpr (is_record<T>) {
    Json object = Json::object();
    for_each_field(value, [&](const std::string& name, const auto& member) {
      using Member = std::decay_t<decltype(member)>;
      Json json = encoded(member);
      if (json.empty() && (is_a<Named, Member> || (is_a<std::optional, Member> && json.is_null()))) return;
      is_flat<Member> ? object.update(json) : void(object[name] = std::move(json));
    });
    return object;
  } else if constexpr (is_a<std::optional, T> || is_a<Nullable, T>) {
    return value ? encoded(*value) : Json();
  } else if constexpr (is_a<Named, T> || is_a<std::map, T>) {
    Json object = Json::object();
    for (const auto& [name, member] : value) object[name] = encoded(member);
    return object;
  } else if constexpr (is_a<std::vector, T>) {
    Json array = Json::array();
    for (const auto& element : value) array.push_back(encoded(element));
    return array;
  } else if constexpr (std::is_enum_v<T>) {
    return names_of(value)[static_cast<int>(value)];
  } else {
    return value;
  }
}

/// A field that is absent keeps its default. Throws Json::exception for one of the wrong type.
template <class T>
T decoded(const Json& json) {
  T value{};
  if constexpr (is_record<T>) {
    for_each_field(value, [&](const std::string& name, auto& member) {
      using Member = std::decay_t<decltype(member)>;
      if (is_flat<Member> || json.contains(name)) member = decoded<Member>(is_flat<Member> ? json : json.at(name));
    });
  } else if constexpr (is_a<std::optional, T> || is_a<Nullable, T>) {
    using Value = typename T::value_type;
    bool present = !json.is_null();
    if constexpr (is_flat<Value>)
      present = json.contains(std::string(Value::field_names.substr(0, Value::field_names.find(','))));
    if (present) value.emplace(decoded<Value>(json));
  } else if constexpr (is_a<Named, T> || is_a<std::map, T>) {
    for (const auto& [name, member] : json.items()) value[name] = decoded<typename T::value_type::second_type>(member);
  } else if constexpr (is_a<std::vector, T>) {
    for (const Json& element : json) value.push_back(decoded<typename T::value_type>(element));
  } else if constexpr (std::is_enum_v<T>) {
    for (std::size_t i = 0; i < names_of(value).size(); ++i) value = json == names_of(value)[i] ? T(i) : value;
  } else if constexpr (std::is_floating_point_v<T>) {
    value = json.is_null() ? NAN : json.get<T>();
  } else {
    json.get_to(value);
  }
  return value;
}

/// Strict JSON: a NaN becomes null, and bytes of a file name that are not UTF-8 become U+FFFD.
template <class T>
std::string to_text(const T& value, int indent = -1) {
  return encoded(value).dump(indent, ' ', false, Json::error_handler_t::replace);
}

// CBOR, between processes. It carries a file name whatever its bytes are.

template <class T>
std::string to_bytes(const T& value) {
  std::string bytes;
  Json::to_cbor(encoded(value), bytes);
  return bytes;
}

template <class T>
T from_bytes(const std::string& bytes) {
  return decoded<T>(Json::from_cbor(bytes));
}

}  // namespace sparsemark::detail
