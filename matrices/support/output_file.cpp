#include "matrices/support/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <utility>

#include "matrices/errors.hpp"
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

std::string hidden_beside(const std::string& path, const std::string& suffix) {
  const std::filesystem::path place(path);
  return place.parent_path() / ("." + place.filename().string() + "." + suffix);
}

std::string link_target(const std::string& path) {
  std::filesystem::path place(path);
  std::error_code missing;
  for (int links = 0; std::filesystem::is_symlink(place, missing); ++links) {
    if (links == 40) throw InputError(path + ": cannot be written: its links form a loop");
    place = place.parent_path() / std::filesystem::read_symlink(place);
  }
  return place;
}

StagedFile::StagedFile(const std::string& path, Way way) : path_(way == Way::beside ? link_target(path) : path) {
  if (way == Way::beside) {
    hidden_ = hidden_beside(path_, "part");
    unlink(hidden_.c_str());
  }
  descriptor_ = way == Way::beside ? open(hidden_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)
                                   : open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor_ < 0) fail();
  // A private file stays private.
  if (struct stat old{}; way == Way::beside && stat(path_.c_str(), &old) == 0) fchmod(descriptor_, old.st_mode & 0777);
}

StagedFile::~StagedFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!hidden_.empty()) unlink(hidden_.c_str());
}

void StagedFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const auto count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0) fail();
    bytes.remove_prefix(count);
  }
}

const std::string& StagedFile::finish() {
  if (descriptor_ >= 0 && (fsync(descriptor_) != 0 || close(std::exchange(descriptor_, -1)) != 0)) fail();
  return hidden_;
}

void StagedFile::commit() {
  if (hidden_.empty()) return;
  if (std::rename(finish().c_str(), path_.c_str()) != 0) fail();
  hidden_.clear();
}

void StagedFile::fail() const { throw InputError(path_ + ": cannot be written: " + system_cause()); }

namespace fs = std::filesystem;

void require_not_an_input(const std::string& path, const std::vector<std::string>& inputs) {
  for (const std::string& input : inputs) {
    if (std::error_code missing; fs::equivalent(input, path, missing)) {
      throw InputError(fmt::format("{}: writing it would overwrite the input {}", path, input));
    }
  }
}

OutputFile::OutputFile(const std::string& path, const std::vector<std::string>& inputs, Streams streams)
    : name_(path), target_(path) {
  require_not_an_input(path, inputs);
  std::error_code missing;
  const fs::file_status status = fs::status(path, missing);
  if (fs::is_other(status) && streams == Streams::allowed) return;
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    throw InputError(path + ": cannot be written: it is not a regular file");
  }
  if (fs::exists(status) && access(path.c_str(), W_OK) != 0) {
    throw InputError(path + ": cannot be written: " + system_cause());
  }
  target_ = link_target(path);
  if (!fs::is_directory(fs::absolute(target_).parent_path(), missing)) {
    throw InputError(path + ": cannot be written: its folder does not exist");
  }
  lock_.emplace(target_, FileLock::IfHeld::refuse);
}

void OutputFile::keep_existing_unless(bool overwrite) const {
  if (!lock_ || overwrite || !fs::exists(target_)) return;
  throw InputError(name_ + ": the file exists; name another, or add --overwrite");
}

StagedFile OutputFile::stage() const {
  return StagedFile(target_, lock_ ? StagedFile::Way::beside : StagedFile::Way::directly);
}

}  // namespace sparsemark::detail
