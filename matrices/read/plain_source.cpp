#include <filesystem>
#include <fstream>

#include "matrices/errors.hpp"
#include "matrices/read/byte_source.hpp"
#include "matrices/support/text.hpp"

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

std::unique_ptr<ByteSource> open_source(const std::string& path) {
  const auto extension = lower_case(std::filesystem::path(path).extension().string());
  for (const char* compression : {".gz", ".tgz", ".bz2", ".xz", ".lzma", ".lz4", ".zst", ".z"}) {
    if (extension == compression) {
      throw UnsupportedInput(path + ": this build has no libarchive; decompress the file, or rebuild with libarchive");
    }
  }
  return std::make_unique<PlainSource>(path);
}

}  // namespace sparsemark::detail
