#include "matrices/read/formats.hpp"
#include "matrices/read/number_list.hpp"
#include "tests/fuzz/driver.hpp"

using namespace sparsemark::detail;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  fuzz(bytes, size, [](TextFile& file) { check(read_csr_text(file)); });
  fuzz(bytes, size, [](TextFile& file) { check(!read_number_list(file).empty()); });
  return 0;
}
