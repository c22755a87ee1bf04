#pragma once
// Writing a file so that nothing is lost: under a lock, beside its target, and renamed when whole.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sparsemark::detail {

/// The sole right to write a file, held through a hidden file beside it. The kernel ends it when its process dies.
class FileLock {
 public:
  enum class IfHeld { wait, refuse };

  /// Throws InputError naming `path`.
  FileLock(const std::string& path, IfHeld if_held);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

 private:
  std::string hidden_;
  int descriptor_ = -1;
};

/// A file that is written under a hidden name beside its place, and appears there only when it is whole. One that is
/// not committed is removed. Every method throws InputError naming the final path.
class StagedFile {
 public:
  enum class Way { beside, directly };

  /// The caller holds the path's FileLock, so a killed writer's leftover is replaced by the next one. A pipe or a
  /// device can only be written directly.
  explicit StagedFile(const std::string& path, Way way = Way::beside);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  void write(std::string_view bytes);

  /// Ends the writing and returns the hidden name, so that the contents can be checked.
  const std::string& finish();

  void commit();

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  std::string hidden_;  ///< empty once committed, or if written directly
  int descriptor_ = -1;
};

/// Where a path leads through symbolic links, whether or not a file is there yet.
std::string link_target(const std::string& path);

/// `.NAME.suffix` beside the file NAME.
std::string hidden_beside(const std::string& path, const std::string& suffix);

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
