#pragma once

#include <optional>
#include <string>
#include <vector>

#include "matrices/support/file_lock.hpp"
#include "matrices/support/staged_file.hpp"

namespace sparsemark::detail {

/// A file that a command will write, claimed before the work begins and locked while this lives. A symbolic link stands
/// for its target.
class OutputFile {
 public:
  enum class Streams { refused, allowed };

  /// Throws InputError if the path is one of `inputs` under any spelling, cannot be written, or is being written by
  /// another process. A pipe or a device, if allowed, is written directly.
  explicit OutputFile(const std::string& path, const std::vector<std::string>& inputs = {},
                      Streams streams = Streams::refused);

  /// As the user typed it.
  const std::string& name() const { return name_; }
  /// Where the contents go.
  const std::string& target() const { return target_; }

  /// Throws InputError if a file is there already, unless the user has said to overwrite it.
  void keep_existing_unless(bool overwrite) const;

  /// The new contents, which take the file's place when they are committed.
  StagedFile stage() const;

 private:
  std::string name_;
  std::string target_;
  std::optional<FileLock> lock_;  ///< empty for a stream
};

/// Throws InputError if the path is one of `inputs` under any spelling.
void require_not_an_input(const std::string& path, const std::vector<std::string>& inputs);

}  // namespace sparsemark::detail
