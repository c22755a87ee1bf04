#include "matrices/read/formats.hpp"
#include "matrices/read/matrix_market.hpp"
#include "tests/fuzz/driver.hpp"

using namespace sparsemark::detail;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  fuzz(bytes, size, [](TextFile& file) { check(read_matrix_market(file, file.next_line())); });
  // This goes through the choice among formats, as a file does. Some of them have no lines.
  fuzz(
      bytes, size, [](TextFile& file) { check(read_matrix(file)); }, Place::file);
  return 0;
}
