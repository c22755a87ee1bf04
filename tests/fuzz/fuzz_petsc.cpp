#include "matrices/read/formats.hpp"
#include "tests/fuzz/driver.hpp"

using namespace sparsemark::detail;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  fuzz(
      bytes, size, [](TextFile& file) { check(read_petsc(file)); }, Place::file);
  return 0;
}
