#pragma once
// An operation is what is computed. Its folder has the interface that every variant offers, with a `Factory` for making
// one; our own variants; and a problem, which holds the operands, counts the work and verifies the answer.
//
// In every interface, pointers are to device memory and T is double or float. Calls are queued on the device's stream,
// and only those that return a result wait.

#include <any>
#include <functional>
#include <map>
#include <memory>
#include <typeindex>

#include "harness/case.hpp"

namespace sparsemark::detail {

template <class Kind>
struct Variant {
  std::string name;
  std::string summary;
  /// Does all the set-up. Throws UnsupportedInput for what the variant cannot take. Its arguments outlive the result.
  std::function<typename Kind::Factory> make;
  bool peer = false;
};

/// A Variant's `make` for a class whose constructor does the set-up.
template <class Class>
inline constexpr auto factory = [](const auto&... arguments) { return std::make_unique<Class>(arguments...); };

/// The variants of every operation, by the operation's type.
class Registry {
 public:
  template <class Kind>
  std::vector<Variant<Kind>>& of() {
    using Table = std::vector<Variant<Kind>>;
    return std::any_cast<Table&>(tables_.try_emplace(typeid(Kind), Table()).first->second);
  }

  template <class Kind>
  void add(const Variant<Kind>& variant) {
    of<Kind>().emplace_back(variant).peer = adding_peers;
  }

  bool adding_peers = false;

 private:
  std::map<std::type_index, std::any> tables_;
};

/// A source of variants: one of our operations, or a library that we are measured against.
struct Provider {
  std::vector<void (*)(Registry&)> offers;
  std::string library{};
  std::function<std::string()> version{};  ///< needs the device running; empty if the library cannot run
};

// CMake writes both lists.
std::vector<Provider> operations();
std::vector<Provider> peers();

}  // namespace sparsemark::detail
