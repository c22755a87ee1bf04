#include <string>
#include <vector>

#include "matrices/read/numpy.hpp"
#include "tests/fuzz/driver.hpp"

using namespace sparsemark::detail;

namespace {

/// In place of a zip archive, whose checksums would stop the fuzzer, the members are NAME@@BYTES@@NAME@@BYTES…
void read_members(TextFile& file) {
  std::vector<std::string> pieces;
  for (auto rest = file.peek(1 << 13); !rest.empty();) {
    pieces.emplace_back(rest.substr(0, rest.find("@@")));
    rest.remove_prefix(std::min(pieces.back().size() + 2, rest.size()));
  }
  std::vector<ZipMember> members;
  for (std::size_t i = 1; i < pieces.size(); i += 2) {
    members.push_back({pieces[i - 1] + ".npy", [&pieces, i] { return source_of(pieces[i]); }});
  }
  check(read_npz(file.name(), 1000, members, {}));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  fuzz(bytes, size, read_members, Place::file);
  return 0;
}
