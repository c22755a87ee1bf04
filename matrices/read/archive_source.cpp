#include <archive.h>
#include <fmt/core.h>

#include <utility>

#include "matrices/errors.hpp"
#include "matrices/read/byte_source.hpp"

namespace sparsemark::detail {
namespace {

class ArchiveSource : public ByteSource {
 public:
  explicit ArchiveSource(std::string path) : path_(std::move(path)) {
    archive_read_support_filter_all(archive_.get());
    archive_read_support_format_raw(archive_.get());
    archive_read_support_format_empty(archive_.get());
    if (archive_read_open_filename(archive_.get(), path_.c_str(), 1 << 18) != ARCHIVE_OK) fail();
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(archive_.get(), &entry);
    empty_ = status == ARCHIVE_EOF;
    if (status < ARCHIVE_WARN) fail();
  }

  std::size_t read(char* into, std::size_t capacity) override {
    const auto count = empty_ ? 0 : archive_read_data(archive_.get(), into, capacity);
    if (count < 0) fail();
    return count;
  }

  bool compressed() const override { return archive_filter_code(archive_.get(), 0) != ARCHIVE_FILTER_NONE; }

 private:
  [[noreturn]] void fail() const {
    const char* cause = archive_error_string(archive_.get());
    throw InputError(fmt::format("{}: cannot be read: {}", path_, cause != nullptr ? cause : "it is damaged"));
  }

  std::string path_;
  std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
  bool empty_ = false;
};

}  // namespace

std::unique_ptr<ByteSource> open_source(const std::string& path) { return std::make_unique<ArchiveSource>(path); }

}  // namespace sparsemark::detail
