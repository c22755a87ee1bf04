#include "matrices/support/staged_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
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

}  // namespace sparsemark::detail
