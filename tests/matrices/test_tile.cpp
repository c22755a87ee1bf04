#include <set>

#include "matrices/describe.hpp"
#include "tests/matrices/helpers.hpp"

namespace sparsemark::detail {
namespace {

using Places = std::set<std::pair<int, int>>;

std::string rectangle() { return general("2 3 3\n1 1 5\n1 3 5\n2 2 0\n"); }

Places places_of(const HostMatrix& matrix) {
  Places places;
  for (const auto& [at, value] : entries_of(matrix)) places.insert(at);
  return places;
}

TEST(Tile, RepeatsARectangleDownTheDiagonalOrInterleaved) {
  const ScratchFile file(rectangle());
  const auto diagonal = load_matrix("tile:of=" + file.path() + ",copies=2");
  EXPECT_EQ(diagonal.rows, 4);
  EXPECT_EQ(diagonal.cols, 6);
  EXPECT_EQ(places_of(diagonal), (Places{{0, 0}, {0, 2}, {1, 1}, {2, 3}, {2, 5}, {3, 4}}));
  EXPECT_EQ(std::set(diagonal.values.begin(), diagonal.values.end()).size(), 6);
  EXPECT_EQ(places_of(load_matrix("tile:copies=2,layout=interleaved,of=" + file.path())),
            (Places{{0, 0}, {0, 4}, {1, 1}, {1, 5}, {2, 2}, {3, 3}}));
}

TEST(Tile, EntriesGivesTheFewestCopiesThatReachIt) {
  const ScratchFile file(rectangle());
  EXPECT_EQ(load_matrix("tile:of=" + file.path() + ",entries=9").entries(), 9);
  EXPECT_EQ(load_matrix("tile:of=" + file.path() + ",entries=10").entries(), 12);
}

TEST(Tile, ASymmetricPatternWithItsDiagonalGetsDefiniteValues) {
  const ScratchFile file(general("2 2 4\n1 1 -1\n1 2 3\n2 1 9\n2 2 0\n"));
  const auto spec = "tile:of=" + file.path() + ",copies=3,layout=interleaved";
  EXPECT_EQ(why_not_positive_definite(load_matrix(spec)), "");
  EXPECT_HOLDS(why_not_positive_definite(load_matrix(spec + ",values=unsymmetric")), "not symmetric");
}

TEST(Tile, APathMayHoldCommasAndColons) {
  const ScratchFile plain(rectangle(), "run 3, k=2: a,b.mtx");
  EXPECT_EQ(load_matrix("tile:of=" + plain.path() + ", Copies=2").rows, 4);
  const ScratchFile like_options(rectangle(), "a,seed=3.mtx");
  EXPECT_EQ(load_matrix("tile:of=\"" + like_options.path() + "\",copies=2").rows, 4);
}

TEST(Tile, SaysWhatItCannotDo) {
  const ScratchFile file(general("2 2 3\n1 1 1\n1 2 1\n2 2 1\n")), empty(general("2 2 0\n"));
  const auto spec = "tile:of=" + file.path();
  EXPECT_HOLDS(load_error("tile:copies=2"), "of=PATH is required");
  EXPECT_HOLDS(load_error("tile:of=missing.mtx,copies=2"), "missing.mtx: no such file");
  EXPECT_HOLDS(load_error("tile:of=\"a.mtx,copies=2"), "closing quote");
  EXPECT_HOLDS(load_error(spec), "give either copies=N or entries=N");
  EXPECT_HOLDS(load_error(spec + ",copys=2"), "the options are of, copies");
  EXPECT_HOLDS(load_error(spec + ",copies=2,shift=1"), "need a symmetric pattern");
  EXPECT_HOLDS(load_error(spec + ",copies=2e9"), "is past the limit");
  EXPECT_HOLDS(load_error("tile:of=" + empty.path() + ",entries=5"), "no entries to repeat");
}

}  // namespace
}  // namespace sparsemark::detail
