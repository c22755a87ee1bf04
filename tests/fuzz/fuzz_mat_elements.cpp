#include "matrices/read/mat_elements.hpp"
#include "tests/fuzz/driver.hpp"

using namespace sparsemark::detail;

namespace {

/// matio has seen the header of 128 bytes before these are called.
void walk_and_inflate(TextFile& text) {
  const SeekableFile file(text);
  if (file.bytes() < 128) return;
  for (const MatElement& element : mat_elements(file)) {
    check(element.start >= 128 && element.start + element.bytes <= file.bytes());
    if (!element.compressed) continue;
    TextFile inflated(file.name(), inflated_mat_file(file, element));
    mat_elements(SeekableFile(inflated));
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  fuzz(bytes, size, walk_and_inflate, Place::file);
  return 0;
}
