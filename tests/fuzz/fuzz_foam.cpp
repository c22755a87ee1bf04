#include "matrices/read/foam.hpp"
#include "tests/fuzz/driver.hpp"

using namespace sparsemark::detail;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  fuzz(bytes, size, [](TextFile& file) {
    for (const std::int32_t label : read_foam_labels(file, -1)) check(label >= -1 && label < INT32_MAX);
  });
  return 0;
}
