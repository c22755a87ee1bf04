#include "matrices/read/formats.hpp"
#include "tests/fuzz/driver.hpp"

using namespace sparsemark::detail;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  // This goes through the choice among formats, as a file does.
  fuzz(bytes, size, [](TextFile& file) { check(read_matrix(file)); });
  return 0;
}
