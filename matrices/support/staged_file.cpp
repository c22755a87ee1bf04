#include "matrices/support/staged_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <utility>

#include "matrices/errors.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail {

std::string hidden_beside(const std::string& path, const std::string& suffix) {
  const std::filesystem::path place(path);
  return place.parent_path() / ("." + place.filename().string() + "." + suffix);
}

StagedFile::StagedFile(std::string path, const std::string& tag) : path_(std::move(path)) {
  // The rename must not put a plain file in the place of a device, a pipe or a link.
  std::error_code error;
  if (std::filesystem::is_other(path_, error))
    throw InputError(path_ + ": cannot be written: it is not a regular file");
  if (std::filesystem::is_symlink(path_, error)) {
    const auto target = std::filesystem::canonical(path_, error);
    if (error) throw InputError(path_ + ": cannot be written: it is a broken link");
    path_ = target;
  }
  hidden_ = hidden_beside(path_, tag);
  descriptor_ = open(hidden_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0666);
  if (descriptor_ < 0) fail();
}

StagedFile::StagedFile(std::string path) : StagedFile(std::move(path), std::to_string(getpid()) + ".part") {}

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
  if (std::rename(finish().c_str(), path_.c_str()) != 0) fail();
  hidden_.clear();
}

void StagedFile::fail() const { throw InputError(path_ + ": cannot be written: " + system_cause()); }

}  // namespace sparsemark::detail
