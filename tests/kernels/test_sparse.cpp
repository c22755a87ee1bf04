// The sparse matrices that are made on the device: transposes and products.

#include <map>
#include <random>

#include "kernels/sparse/spgemm.hpp"
#include "tests/kernels/on_device.hpp"

namespace sparsemark::test {
namespace {

using Floats = CsrMatrix<Space, float>;
using Lists = std::vector<std::vector<std::pair<int, float>>>;

Lists lists_of(const detail::OwnedCsr<Space, float>& a) {
  const auto offsets = detail::to_vector(Space(), a.offsets);
  const auto columns = detail::to_vector(Space(), a.columns);
  const auto values = detail::to_vector(Space(), a.values);
  Lists lists(a.rows);
  for (int i = 0; i < a.rows; ++i) {
    for (int j = offsets[i]; j < offsets[i + 1]; ++j) lists[i].emplace_back(columns[j], values[j]);
  }
  return lists;
}

/// Checks Aᵀ, and AᵀB for a B that has the first `width` different columns of each row of A, entry by entry.
void check_transpose_and_product(const Rows& a, std::size_t width) {
  Lists transpose(a.cols);
  std::vector<detail::RowSpan> spans;
  std::vector<detail::SparseEntry> pool;
  for (std::size_t i = 0; i < a.rows.size(); ++i) {
    const auto begin = static_cast<std::uint32_t>(pool.size());
    std::map<int, int> taken;
    for (const Entry& entry : a.rows[i]) {
      transpose[entry.column].emplace_back(i, entry.value);
      if (taken.size() < width && taken.emplace(entry.column, 0).second)
        pool.push_back({entry.column, static_cast<float>(entry.value)});
    }
    spans.push_back({begin, static_cast<std::uint32_t>(pool.size())});
  }
  Lists product(a.cols);
  for (int i = 0; i < a.cols; ++i) {
    std::map<int, std::size_t> places;
    for (const auto& [row, factor] : transpose[i]) {
      for (auto k = spans[row].begin; k < spans[row].end; ++k) {
        const auto [place, fresh] = places.emplace(pool[k].column, places.size());
        if (fresh) product[i].emplace_back(pool[k].column, 0);
        product[i][place->second].second += factor * pool[k].value;
      }
    }
  }

  const auto left = detail::transposed(Space(), OnDevice<Floats>(a).matrix);
  ASSERT_TRUE(lists_of(left) == transpose);
  const detail::PooledRows<Space> right{detail::to_array(Space(), "spans", spans),
                                        detail::to_array(Space(), "pool", pool)};
  const auto made = detail::multiply_sparse(Space(), left, right, 1 << 30);
  ASSERT_TRUE(made);
  EXPECT_TRUE(lists_of(detail::to_csr(Space(), *made, a.cols)) == product);
}

/// The long rows outgrow the first tables, and the sample misses some of them.
TEST(SparseProduct, MatchesTheDefinitionWithColumnsInOrderOfFirstUse) {
  for (unsigned seed = 1; seed <= 12; ++seed) {
    SCOPED_TRACE(seed);
    check_transpose_and_product(random_rows(seed), 20);
  }
}

TEST(SparseProduct, TakesEverySizeOfTable) {
  std::mt19937 random(1);
  for (const int cols : {3, 10, 25, 50, 100, 200, 400, 1500}) {
    SCOPED_TRACE(cols);
    // The narrowest has columns too long to be transposed by counting.
    Rows a{"", cols, std::vector<std::vector<Entry>>(cols == 3 ? 9000 : 300)};
    for (auto& row : a.rows) {
      row.resize(random() % std::min(cols + 1, 90));
      for (Entry& entry : row) entry = {static_cast<int>(random() % cols), static_cast<int>(random() % 5) - 2};
    }
    check_transpose_and_product(a, 70);
  }
}

}  // namespace
}  // namespace sparsemark::test
