#include "matrices/support/file_lock.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "matrices/errors.hpp"
#include "matrices/support/staged_file.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail {

FileLock::FileLock(const std::string& path, IfHeld if_held) : hidden_(hidden_beside(path, "lock")) {
  for (;;) {
    descriptor_ = open(hidden_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (descriptor_ < 0) throw InputError(path + ": cannot be written: " + system_cause());
    if (flock(descriptor_, if_held == IfHeld::wait ? LOCK_EX : LOCK_EX | LOCK_NB) != 0) {
      if (errno == ENOSYS || errno == ENOLCK) return;  // A cluster's file system may be mounted without locks.
      const std::string cause = errno == EWOULDBLOCK ? "another process is writing it" : system_cause();
      close(descriptor_);
      throw InputError(fmt::format("{}: cannot be written: {}", path, cause));
    }
    // The last holder removes the file, and a lock on a removed file keeps nobody out.
    struct stat held {};
    struct stat named {};
    if (fstat(descriptor_, &held) == 0 && stat(hidden_.c_str(), &named) == 0 && held.st_ino == named.st_ino) return;
    close(descriptor_);
  }
}

FileLock::~FileLock() {
  unlink(hidden_.c_str());
  close(descriptor_);
}

}  // namespace sparsemark::detail
