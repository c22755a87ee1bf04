#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

namespace sparsemark::detail {

/// `PATH` or `PATH:KEY=VALUE,…`. The options settle what a file leaves open.
struct FileSpec {
  std::string path;
  std::string variable;  ///< which of several to read
  std::string format;    ///< triplets, csr or csc
  std::optional<std::int64_t> base;
  std::optional<bool> sizes;  ///< whether the first line of numbers gives the sizes
  std::optional<std::int64_t> rows;
  std::optional<std::int64_t> cols;
  bool symmetric = false;
  std::vector<std::string> given;  ///< the keys

  /// Throws InputError if an option was given that this `kind` of file has no use for.
  void allow_only(std::initializer_list<const char*> keys, const char* kind) const;
};

/// The file that a SPEC names, which for the common start of hypre's parts is the first part. Nothing if there is no
/// such file. A name that exists as it stands has no options.
std::optional<std::string> file_named_by(const std::string& spec);

/// Throws InputError for a missing file or a bad option.
FileSpec parse_file_spec(const std::string& spec);

}  // namespace sparsemark::detail
