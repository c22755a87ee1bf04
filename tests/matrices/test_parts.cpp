#include <algorithm>
#include <numeric>
#include <random>

#include "matrices/describe.hpp"
#include "matrices/part.hpp"
#include "matrices/recipe.hpp"
#include "tests/matrices/helpers.hpp"

namespace sparsemark::detail {
namespace {

using Place = std::pair<std::int64_t, std::int64_t>;

/// Adds a matrix's entries, under other numbers for its rows and columns.
template <class RowOf, class ColumnOf>
void add_entries(std::map<Place, double>& entries, const HostMatrix& a, const RowOf& row_of,
                 const ColumnOf& column_of) {
  for (std::int64_t row = 0; row < a.rows; ++row) {
    for (auto k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      ASSERT_TRUE(entries.emplace(Place{row_of(row), column_of(a.columns[k])}, a.values[k]).second);
    }
  }
}

TEST(Parts, TheBlocksOfRandomPartsMakeUpTheWholeMatrix) {
  std::mt19937 random(8);
  for (const char* spec :
       {"banded:n=90,width=4", "stencil:points=27,n=6", "stencil:points=5,n=9,values=unsymmetric", "fem:nodes=70",
        "fem:nodes=70,numbering=scattered", "mesh:cells=90", "mesh:cells=90,numbering=scattered", "circuit:n=300",
        "rmat:scale=7", "random:n=200,degree=3", "tile:of=banded:n=9,copies=7,layout=interleaved", "banded:n=2",
        "poisson:dim=2,n=18,jump=9,convection=2", "poisson:n=4", "elasticity:n=2", "mesh:cells=150,boundary=dirichlet",
        "mesh:cells=150,boundary=dirichlet,numbering=scattered"}) {
    SCOPED_TRACE(spec);
    const HostMatrix whole = load_matrix(spec);
    const auto same = [](std::int64_t i) { return i; };
    std::map<Place, double> expected;
    add_entries(expected, whole, same, same);
    for (int ranks = 1; ranks <= 5; ++ranks) {
      std::vector<std::int64_t> starts{0, whole.rows};
      for (int cut = 1; cut < ranks; ++cut) starts.push_back(random() % (whole.rows + 1));
      std::sort(starts.begin(), starts.end());
      std::map<Place, double> found;
      std::uint64_t hash = 0;
      for (int rank = 0; rank < ranks; ++rank) {
        const RowRange own{starts[rank], starts[rank + 1]};
        const MatrixPart part{plan_rows(spec)({[&](std::int64_t) { return own; }}), starts, own.first};
        hash += hash_entries(part.own, own.first);
        const Blocks blocks = split_into_blocks(part);
        const auto shifted = [&](std::int64_t i) { return own.first + i; };
        add_entries(found, blocks.interior, shifted, shifted);
        add_entries(
            found, blocks.border, [&](std::int64_t i) { return own.first + blocks.border_rows.at(i); },
            [&](std::int64_t j) { return blocks.ghosts.at(j); });
        for (const std::int32_t ghost : blocks.ghosts) EXPECT_TRUE(ghost < own.first || ghost >= own.last);
        EXPECT_LE(0.9 * blocks.ghosts.size(), outside_columns(part, 0, own.count()).size());
      }
      EXPECT_EQ(found, expected);
      EXPECT_EQ(fingerprint(whole.rows, whole.cols, hash), fingerprint(whole));
    }
  }
}

TEST(Parts, APartOfAMatrixPastTheMemoryIsMadeAlone) {
  const RowRecipe make = plan_rows("banded:n=2e9,width=1000");
  const auto few = [](std::int64_t rows) { return RowRange{rows / 2, rows / 2 + 10}; };
  EXPECT_EQ(make({few}).entries(), 10 * 2001);
  EXPECT_THROW(make({few, 100'000'000}), UnsupportedInput);
}

TEST(Parts, AScaledSpecKeepsItsOtherOptions) {
  EXPECT_EQ(scaled_spec("banded:n=1e6,width=3", 0.25), "banded:n=250000,width=3");
  EXPECT_EQ(scaled_spec("Stencil:N=100,points=9", 0.25), "Stencil:N=50,points=9");
  EXPECT_EQ(scaled_spec("stencil:n=100", 0.125), "stencil:n=50");
  EXPECT_EQ(scaled_spec("poisson:dim=2,n=100", 0.25), "poisson:dim=2,n=50");
  EXPECT_EQ(scaled_spec("elasticity:n=100,nu=0.2", 0.125), "elasticity:n=50,nu=0.2");
  EXPECT_EQ(scaled_spec("fem:nodes=800", 0.5), "fem:nodes=400");
  EXPECT_EQ(scaled_spec("rmat:scale=10", 0.25), "rmat:scale=8");
  EXPECT_EQ(scaled_spec("tile:of=banded:n=9,copies=8", 0.5), "tile:of=banded:n=9,copies=4");
  for (const char* spec : {"banded", "banded:n=1", "HB/bcsstk14"}) EXPECT_EQ(scaled_spec(spec, 0.25), "");
}

}  // namespace
}  // namespace sparsemark::detail
