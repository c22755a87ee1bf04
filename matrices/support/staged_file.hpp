#pragma once

#include <string>
#include <string_view>

namespace sparsemark::detail {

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

}  // namespace sparsemark::detail
