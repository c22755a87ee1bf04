#include "matrices/collection/index.hpp"
#include "matrices/collection/names.hpp"
#include "tests/fuzz/driver.hpp"

using namespace sparsemark::detail;

/// The filter beside the parser calls this, which would link the cache and the downloads.
std::vector<IndexEntry> sparsemark::detail::load_index(const std::string& /*label*/) { return {}; }

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  fuzz(bytes, size, [](TextFile& file) {
    // A name becomes a path in the cache, and must stay inside it.
    for (const auto& entry : read_index(file))
      check((entry.group + entry.name).find_first_of("./") == std::string::npos);
  });
  return 0;
}
