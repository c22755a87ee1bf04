#include "matrices/read/seekable_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <vector>

#include "matrices/support/limits.hpp"

namespace sparsemark::detail {

SeekableFile::SeekableFile(TextFile& file) : name_(file.name()), path_(file.name()) {
  std::error_code not_regular;
  const double packed = std::filesystem::file_size(name_, not_regular);
  if (!not_regular && file.size()) {
    bytes_ = *file.size();
    return;
  }
  const double limit = not_regular ? memory_bytes() : std::min(memory_bytes(), most_inflated_bytes(packed));
  std::FILE* copy = std::tmpfile();
  if (copy == nullptr) file.fail("cannot make a temporary copy: " + system_cause());
  copy_.reset(copy, [](std::FILE* stream) { std::fclose(stream); });
  path_ = fmt::format("/proc/self/fd/{}", fileno(copy));
  std::vector<char> block(1 << 20);
  while (const auto count = file.read_bytes(block.data(), block.size())) {
    bytes_ += count;
    if (bytes_ > limit) file.fail(fmt::format("expands past {:.0f} MB; save it without compression", limit / 1e6));
    if (std::fwrite(block.data(), 1, count, copy) < count || std::fflush(copy) != 0) {
      file.fail("cannot make a temporary copy: " + system_cause());
    }
  }
}

}  // namespace sparsemark::detail
