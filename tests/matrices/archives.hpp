#pragma once

#include <archive.h>
#include <archive_entry.h>

#include <vector>

#include "tests/matrices/helpers.hpp"

namespace sparsemark::detail {

/// Names and contents, in order.
using Members = std::vector<std::pair<std::string, std::string>>;

/// `format` and `filter` are libarchive's names. A null filter is none.
inline std::string pack(const Members& members, const char* format = "ustar", const char* filter = "gzip") {
  std::size_t room = 1 << 16;
  for (const auto& member : members) room += member.second.size();
  std::string bytes(room, '\0');
  std::size_t used = 0;
  archive* writer = archive_write_new();
  EXPECT_EQ(filter ? archive_write_add_filter_by_name(writer, filter) : ARCHIVE_OK, ARCHIVE_OK);
  EXPECT_EQ(archive_write_set_format_by_name(writer, format), ARCHIVE_OK);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &used);
  for (const auto& [name, text] : members) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_size(entry, text.size());
    archive_write_header(writer, entry);
    archive_write_data(writer, text.data(), text.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes.substr(0, used);
}

}  // namespace sparsemark::detail
