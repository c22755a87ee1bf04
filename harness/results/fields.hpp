#pragma once
// How a record names its fields. harness/format/ turns any such record into JSON and back.

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace sparsemark::detail {

/// Lists the members that a record keeps in a file, under their own names. An empty `optional` or `Named` is left out.
/// The members of a record that declares `using Flat = void` stand among those of the record that holds it.
#define SPARSEMARK_FIELDS(...)                                  \
  static constexpr std::string_view field_names = #__VA_ARGS__; \
  auto fields() { return std::tie(__VA_ARGS__); }               \
  auto fields() const { return std::tie(__VA_ARGS__); }

/// Calls `visit(name, member)` for each.
template <class Record, class Visit>
void for_each_field(Record& record, const Visit& visit) {
  std::string_view names = Record::field_names;
  const auto next = [&] {
    std::string name(names.substr(0, names.find(',')));
    names.remove_prefix(std::min(names.size(), name.size() + 2));
    return name;
  };
  std::apply([&](auto&... members) { (visit(next(), members), ...); }, record.fields());
}

/// An `optional` that a file holds as null when it is empty.
template <class T>
struct Nullable : std::optional<T> {
  using std::optional<T>::optional;
};

/// Values by name, in the order in which they were added.
template <class T>
struct Named : std::vector<std::pair<std::string, T>> {
  using std::vector<std::pair<std::string, T>>::vector;

  /// Null if there is none.
  const T* find(const std::string& name) const {
    const auto found = std::find_if(this->begin(), this->end(), [&](const auto& one) { return one.first == name; });
    return found == this->end() ? nullptr : &found->second;
  }

  T value_or_empty(const std::string& name) const { return find(name) != nullptr ? *find(name) : T(); }

  const T& at(const std::string& name) const {
    if (find(name) == nullptr) throw std::out_of_range("a record has no " + name);
    return *find(name);
  }

  T& operator[](const std::string& name) {
    return find(name) != nullptr ? const_cast<T&>(*find(name)) : this->emplace_back(name, T()).second;
  }
};

}  // namespace sparsemark::detail
