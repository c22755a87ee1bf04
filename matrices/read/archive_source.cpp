#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <utility>

#include "matrices/errors.hpp"
#include "matrices/read/byte_source.hpp"

namespace sparsemark::detail {
namespace {

/// Whether `path` is NAME/NAME`suffix`.mtx or .rb. An empty `name` stands for any NAME.
bool is_member(std::string path, std::string name, const std::string& suffix) {
  if (path.rfind("./", 0) == 0) path.erase(0, 2);
  if (name.empty()) name = path.substr(0, path.find('/'));
  const auto stem = name + "/" + name + suffix;
  return path == stem + ".mtx" || path == stem + ".rb";
}

/// Starts at the first member of a tar archive, or at the contents of any other file.
class ArchiveSource : public ByteSource {
 public:
  explicit ArchiveSource(std::string path) : path_(std::move(path)) {
    archive_read_support_filter_all(archive_.get());
    archive_read_support_format_tar(archive_.get());
    archive_read_support_format_raw(archive_.get());
    archive_read_support_format_empty(archive_.get());
    if (archive_read_open_filename(archive_.get(), path_.c_str(), 1 << 18) != ARCHIVE_OK) fail();
    next_member();
  }

  /// Starts at the first member of a zip archive, which messages call `name`.
  ArchiveSource(const std::string& path, std::string name) : path_(std::move(name)), zip_(true) {
    archive_read_support_format_zip_seekable(archive_.get());
    if (archive_read_open_filename(archive_.get(), path.c_str(), 1 << 18) != ARCHIVE_OK) {
      throw InputError(path_ + ": cannot be read: the zip archive is damaged or cut short");
    }
    next_member();
  }

  bool ended() const { return ended_; }
  const std::string& member() const { return member_; }

  bool is_tar() const { return (archive_format(archive_.get()) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR; }

  bool next_member() {
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(archive_.get(), &entry);
    if (status != ARCHIVE_EOF && status != ARCHIVE_OK && status != ARCHIVE_WARN) fail();
    ended_ = status == ARCHIVE_EOF;
    const char* name = !ended_ && archive_entry_filetype(entry) == AE_IFREG ? archive_entry_pathname(entry) : nullptr;
    member_ = name != nullptr ? name : "";
    return !ended_;
  }

  bool find_member(const std::string& name, const std::string& suffix) {
    if (!is_tar()) return false;
    while (!ended_ && !is_member(member_, name, suffix)) next_member();
    return !ended_;
  }

  std::size_t read(char* into, std::size_t capacity) override {
    const auto count = ended_ ? 0 : archive_read_data(archive_.get(), into, capacity);
    if (count < 0) fail();
    return count;
  }

  bool compressed() const override { return archive_filter_code(archive_.get(), 0) != ARCHIVE_FILTER_NONE; }

  std::string name_within(std::string file) const override {
    return is_tar() || zip_ ? file + "(" + member_ + ")" : file;
  }

 private:
  [[noreturn]] void fail() const {
    const char* cause = archive_error_string(archive_.get());
    std::string_view lines = cause != nullptr ? cause : "it is damaged";
    throw InputError(fmt::format("{}: cannot be read: {}", path_, lines.substr(0, lines.find('\n'))));
  }

  std::string path_;
  std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
  std::string member_;  ///< empty unless it is a regular file
  bool ended_ = false;
  bool zip_ = false;
};

}  // namespace

std::unique_ptr<ByteSource> open_source(const std::string& path) {
  auto source = std::make_unique<ArchiveSource>(path);
  if (source->is_tar() && !source->find_member("", "")) {
    throw InputError(path + ": has no member NAME/NAME.mtx or NAME/NAME.rb; unpack it and give the folder");
  }
  return source;
}

std::unique_ptr<ByteSource> open_member(const std::string& path, const std::string& name, const std::string& suffix) {
  auto source = std::make_unique<ArchiveSource>(path);
  if (!source->find_member(name, suffix)) return nullptr;
  return source;
}

std::vector<ZipMember> zip_members(const std::string& path, const std::string& name) {
  constexpr std::size_t most = 1000;
  std::vector<ZipMember> members;
  for (ArchiveSource source(path, name); !source.ended(); source.next_member()) {
    if (members.size() == most) throw InputError(fmt::format("{}: has more than {} members", name, most));
    members.push_back({source.member(), [path, name, index = members.size()]() -> std::unique_ptr<ByteSource> {
                         auto opened = std::make_unique<ArchiveSource>(path, name);
                         for (std::size_t i = 0; i < index; ++i) opened->next_member();
                         return opened;
                       }});
  }
  return members;
}

void require_whole_archive(const std::string& path) {
  ArchiveSource source(path);
  while (source.next_member()) {
  }
}

void require_archive_support(const std::string&) {}

}  // namespace sparsemark::detail
