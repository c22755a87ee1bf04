#include "matrices/read/formats.hpp"
#include "tests/fuzz/driver.hpp"

using namespace sparsemark::detail;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  fuzz(bytes, size, [](TextFile& file) { check(read_triplets(file, {})); });
  fuzz(bytes, size, [](TextFile& file) { check(read_hypre(file)); });
  return 0;
}
