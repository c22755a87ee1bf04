#include <numeric>

#include "operations/transpose/operation.hpp"

namespace sparsemark::detail {

HostMatrix transposed_on_host(const HostMatrix& a) {
  HostMatrix t{a.cols, a.rows, HostArray<std::int64_t>(a.cols + std::size_t{2}, 0),
               HostArray<std::int32_t>(a.entries()), HostArray<double>(a.entries())};
  for (const std::int32_t column : a.columns) ++t.offsets[column + std::size_t{2}];
  std::partial_sum(t.offsets.begin(), t.offsets.end(), t.offsets.begin());
  for (std::int32_t row = 0; row < a.rows; ++row) {
    for (auto j = a.offsets[row]; j < a.offsets[row + 1]; ++j) {
      const std::int64_t place = t.offsets[a.columns[j] + 1]++;
      t.columns[place] = row;
      t.values[place] = a.values[j];
    }
  }
  t.offsets.pop_back();
  return t;
}

}  // namespace sparsemark::detail
