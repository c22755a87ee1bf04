#pragma once

#include <utility>

#include "kernels/spmv/sliced/layout.hpp"

namespace sparsemark::detail {

template <class Space>
struct SortedRows {
  RowOrder order;
  Array<Space, std::uint16_t> storage;
};

/// Sorts each window's rows by length, longest first. The sort is stable, so neighbours of one length stay together
/// and go on sharing their reads of x.
template <class Space, class Matrix>
static SortedRows<Space> sort_rows(const Space& space, const Matrix& matrix, std::int64_t window) {
  constexpr int longest = Shape<Space>::longest_sliced_row;
  const CsrArrays<Matrix> a(matrix);
  const std::int64_t rows = matrix.rows;
  const std::int64_t slots = divide_up(rows, Shape<Space>::slice_height) * Shape<Space>::slice_height;
  const auto in_window = allocate<Space, std::uint16_t>("row_order", slots);
  for_each_with_lanes(
      space, "sparsemark::sliced::sort", divide_up(rows, window), Shape<Space>::max_lanes,
      KOKKOS_LAMBDA(const Team<Space>& team, std::int64_t w) {
        Kokkos::single(Kokkos::PerThread(team), [&] {
          const std::int64_t begin = w * window;
          const std::int64_t end = lesser(begin + window, rows);
          std::uint16_t place[longest + 2] = {};
          for (auto row = begin; row < end; ++row) ++place[longest - sliced_length(a, row) + 1];
          for (int rank = 1; rank <= longest; ++rank) place[rank] += place[rank - 1];
          for (auto row = begin; row < end; ++row) {
            in_window(begin + place[longest - sliced_length(a, row)]++) = static_cast<std::uint16_t>(row - begin);
          }
          for (auto slot = end; end == rows && slot < slots; ++slot) in_window(slot) = no_index<std::uint16_t>;
        });
      });
  return {{rows, window, in_window.data()}, in_window};
}

/// The entries that the slices would hold in this order, padding included.
template <class Space, class Matrix>
static std::int64_t padded_entries(const Space& space, const Matrix& matrix, const RowOrder& order) {
  constexpr int height = Shape<Space>::slice_height;
  const CsrArrays<Matrix> a(matrix);
  std::int64_t steps = 0;
  Kokkos::parallel_reduce(
      "sparsemark::sliced::padding", Range<Space>(space, 0, divide_up(order.rows, height)),
      KOKKOS_LAMBDA(std::int64_t slice, std::int64_t & sum) {
        int longest = 0;
        for (int i = 0; i < height; ++i) {
          const int length = slot_entries(a, order, slice * height + i).length;
          if (length > longest) longest = length;
        }
        sum += longest;
      },
      steps);
  return steps * height;
}

/// Sorting cuts padding, but it rules out the diagonal coding and scatters the reads of x and the writes of y. So a
/// wider window is taken only while it saves a clear share of the entries. The widest no longer fits x and y in L1.
template <class Space, class Matrix>
SortedRows<Space> choose_order(const Space& space, const Matrix& a, std::int64_t sliced_entries, double on_diagonals) {
  SortedRows<Space> best{{a.rows}, {}};
  if (Shape<Space>::unites_diagonals && on_diagonals > 0.6) return best;
  // Rows on diagonals would gain an index, a quarter of their value's size or more.
  auto best_entries = static_cast<std::int64_t>(padded_entries(space, a, best.order) * (1 - on_diagonals / 5));
  for (const auto& [window, worthwhile] : {std::pair{256, 1.05}, std::pair{1024, 1.08}, std::pair{4096, 1.2}}) {
    if (best_entries <= worthwhile * sliced_entries) break;
    const SortedRows<Space> sorted = sort_rows(space, a, window);
    const std::int64_t entries = padded_entries(space, a, sorted.order);
    if (best_entries <= worthwhile * entries) continue;
    best = sorted;
    best_entries = entries;
  }
  return best;
}

}  // namespace sparsemark::detail
