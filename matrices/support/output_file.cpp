#include "matrices/support/output_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>

#include "matrices/errors.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail {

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
