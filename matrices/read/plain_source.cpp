#include <filesystem>
#include <fstream>

#include "matrices/errors.hpp"
#include "matrices/read/byte_source.hpp"

namespace sparsemark::detail {
namespace {

class PlainSource : public ByteSource {
 public:
  explicit PlainSource(const std::string& path) : path_(path), file_(path, std::ios::binary) {}

  std::size_t read(char* into, std::size_t capacity) override {
    file_.read(into, static_cast<std::streamsize>(capacity));
    if (file_.fail() && !file_.eof()) throw InputError(path_ + ": cannot be read");
    return file_.gcount();
  }

  bool compressed() const override { return false; }

 private:
  std::string path_;
  std::ifstream file_;
};

}  // namespace

void require_archive_support(const std::string& where) {
  throw UnsupportedInput(where + ": this build has no libarchive; unpack the file, or rebuild with libarchive");
}

std::unique_ptr<ByteSource> open_source(const std::string& path) {
  if (is_packed_extension(std::filesystem::path(path).extension().string())) require_archive_support(path);
  return std::make_unique<PlainSource>(path);
}

std::unique_ptr<ByteSource> open_member(const std::string& path, const std::string&, const std::string&) {
  open_source(path);  // Refuses an archive, and any other file has no members.
  return nullptr;
}

std::vector<ZipMember> zip_members(const std::string&, const std::string& name) {
  throw UnsupportedInput(name + ": this build has no libarchive, which reads .npz files; rebuild with libarchive");
}

void require_whole_archive(const std::string& path) { require_archive_support(path); }

}  // namespace sparsemark::detail
