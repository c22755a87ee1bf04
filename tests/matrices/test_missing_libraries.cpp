#include "matrices/collection.hpp"
#include "tests/matrices/helpers.hpp"

namespace sparsemark::detail {
namespace {

TEST(MissingLibraries, ADownloadSaysWhatTheBuildLacks) {
  const ScratchFolder cache;
  cache.add("files/ssstats.csv", "1\ndate\nLab,a,1,1,1,1,0,0,1,1,1,graph,1\n");
  setenv("SPARSEMARK_MATRIX_CACHE", cache.path().c_str(), 1);
  unsetenv("SPARSEMARK_OFFLINE");
  EXPECT_EQ(list_collection("").size(), 1);
  const auto message = load_error("Lab/a");
  EXPECT_HOLDS(message, "unsupported Lab/a: this build");
  EXPECT_HOLDS(message, "rebuild with lib");
  isolate_from_collection();
}

}  // namespace
}  // namespace sparsemark::detail
