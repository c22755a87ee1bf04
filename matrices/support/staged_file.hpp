#pragma once

#include <string>
#include <string_view>

namespace sparsemark::detail {

/// A file that is written under a hidden name beside its place, and appears there only when it is whole. One that is
/// not committed is removed. Every method throws InputError naming the final path.
class StagedFile {
 public:
  /// `tag` keeps writers of the same path apart. Under a lock it can be fixed, and then a killed writer's leftover is
  /// replaced by the next one.
  StagedFile(std::string path, const std::string& tag);
  /// Tagged with the process number.
  explicit StagedFile(std::string path);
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
  std::string hidden_;
  int descriptor_ = -1;
};

/// `.NAME.suffix` beside the file NAME.
std::string hidden_beside(const std::string& path, const std::string& suffix);

}  // namespace sparsemark::detail
