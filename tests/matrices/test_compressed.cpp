#include <archive.h>
#include <archive_entry.h>

#include "tests/matrices/helpers.hpp"

namespace sparsemark::detail {
namespace {

std::string compress(const std::string& text, const char* filter) {
  std::string bytes(text.size() + 1024, '\0');
  std::size_t used = 0;
  archive* writer = archive_write_new();
  archive_entry* entry = archive_entry_new();
  archive_entry_set_filetype(entry, AE_IFREG);
  EXPECT_EQ(archive_write_add_filter_by_name(writer, filter), ARCHIVE_OK);
  archive_write_set_format_raw(writer);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &used);
  archive_write_header(writer, entry);
  archive_write_data(writer, text.data(), text.size());
  archive_entry_free(entry);
  archive_write_free(writer);
  return bytes.substr(0, used);
}

TEST(Compressed, EachCompressionIsKnownByItsContents) {
  for (const char* filter : {"gzip", "bzip2", "xz"}) {
    EXPECT_EQ(entries_of(from_text(compress(general("2 2 1\n2 1 7\n"), filter))), (Entries{{{1, 0}, 7}})) << filter;
  }
}

TEST(Compressed, TheCompressedLengthDoesNotLimitTheEntries) {
  std::string text = general("1 1 1000001\n");
  for (int line = 0; line < 1'000'001; ++line) text += "1 1 1\n";
  EXPECT_EQ(entries_of(from_text(compress(text, "gzip"))), (Entries{{{0, 0}, 1'000'001}}));
}

TEST(Compressed, ACutFileIsRefused) {
  std::string text = general("1 1 20000\n");
  for (int line = 0; line < 20'000; ++line) text += "1 1 " + std::to_string(line) + "\n";
  const auto bytes = compress(text, "gzip");
  const ScratchFile file(bytes.substr(0, bytes.size() / 2));
  EXPECT_HOLDS(load_error(file.path()), "wrong " + file.path() + ": cannot be read");
}

}  // namespace
}  // namespace sparsemark::detail
