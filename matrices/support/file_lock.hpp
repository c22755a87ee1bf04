#pragma once

#include <string>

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

}  // namespace sparsemark::detail
