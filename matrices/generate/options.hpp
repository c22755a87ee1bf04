#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace sparsemark::detail {

/// The `key=value,key=value` part of a SPEC. Every method throws InputError saying what is valid.
/// A comma belongs to a value if it is within double quotes, or if the value is the path `of` and no key follows.
class Options {
 public:
  Options(std::string spec, std::string_view text, std::vector<std::string> keys);

  const std::string& spec() const { return spec_; }
  bool has(const std::string& key) const { return values_.count(key) > 0; }

  std::int64_t whole(const std::string& key, std::int64_t fallback, std::int64_t least, std::int64_t most) const;
  double real(const std::string& key, double fallback, double least, double most) const;
  /// In lower case. The first choice is the default.
  std::string choice(const std::string& key, const std::vector<std::string>& choices) const;
  /// In lower case, and empty if it is not given.
  std::string text(const std::string& key) const;
  /// Empty if it is not given.
  std::string as_typed(const std::string& key) const { return has(key) ? values_.at(key) : ""; }
  /// A required option, with a leading `~/` expanded, which a shell does not do inside a word.
  std::string path(const std::string& key) const;
  std::uint64_t seed() const;

  [[noreturn]] void fail(const std::string& cause) const;
  [[noreturn]] void fail_listing_keys(const std::string& cause) const;

 private:
  bool starts_with_key(std::string_view text) const;
  std::string_view take_value(const std::string& key, std::string_view& text) const;

  std::string spec_;
  std::vector<std::string> keys_;
  std::map<std::string, std::string> values_;
};

}  // namespace sparsemark::detail
