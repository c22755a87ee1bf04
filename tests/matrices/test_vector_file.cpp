#include <cmath>
#include <cstring>
#include <random>

#include "matrices/vector_file.hpp"
#include "tests/matrices/helpers.hpp"

namespace sparsemark::detail {
namespace {

HostArray<double> read_text(const std::string& text) { return read_vector(ScratchFile(text).path()); }

TEST(VectorFile, ReadsListsColumnsAndRows) {
  for (const char* text : {
           "1.5 0 -3",
           "\xEF\xBB\xBF# b\r\n1.5D0\r\n\r\n0\t-3 % last\r\n",
           "1.5, 0,\n-3\n",
           "%%MatrixMarket matrix array real general\n3 1\n1.5\n0\n-3\n",
           "%%MatrixMarket matrix array real general\n1 3\n1.5\n0\n-3\n",
           "%%MatrixMarket matrix coordinate real general\n3 1 2\n3 1 -3\n1 1 1.5\n",
           "%%MatrixMarket vector coordinate real general\n3 2\n3 -3\n1 1.5\n",
       }) {
    EXPECT_EQ(read_text(text), (HostArray<double>{1.5, 0, -3})) << text;
  }
}

TEST(VectorFile, RefusesWhatIsNoVector) {
  EXPECT_HOLDS(error_of([] { read_text("1\n2,5\n"); }), "a.mtx:2: '2,5' is not a number");
  EXPECT_HOLDS(error_of([] { read_text("# nothing\n"); }), "holds no numbers");
  EXPECT_HOLDS(error_of([] { read_text(general("2 3 0\n")); }), "holds a 2 x 3 matrix");
  EXPECT_HOLDS(error_of([] { read_vector("missing.txt"); }), "missing.txt: no such file");
}

TEST(VectorFile, ReadsBackBitForBit) {
  HostArray<double> written{-0.0, 5e-324, 1.7976931348623157e308, 0.1};
  std::mt19937_64 random(1);
  while (written.size() < 5000) {
    const auto bits = random();
    double value = 0;
    std::memcpy(&value, &bits, sizeof value);
    if (std::isfinite(value)) written.push_back(value);
  }
  const ScratchFile file("");
  write_vector(OutputFile(file.path()), written);
  const auto read = read_vector(file.path());
  EXPECT_EQ(read, written);
  EXPECT_TRUE(std::signbit(read.at(0)));
}

TEST(VectorFile, SaysWhyItCannotWrite) {
  const ScratchFile file("");
  EXPECT_HOLDS(error_of([&] { write_vector(OutputFile(file.path() + "/x.mtx"), {1}); }),
               "cannot be written: its folder does not exist");
}

}  // namespace
}  // namespace sparsemark::detail
