#pragma once

#include "kernels/spmv/coded.hpp"
#include "kernels/spmv/csr_vector.hpp"
#include "kernels/spmv/mirrored.hpp"
#include "kernels/spmv/row_statistics.hpp"
#include "kernels/spmv/swept.hpp"

namespace sparsemark::detail {

enum class Method { csr_vector, sliced, packed, swept, mirrored, coded };

inline constexpr const char* method_names[] = {"csr-vector", "sliced", "packed", "swept", "mirrored", "coded"};

struct MethodChoice {
  Method method;
  const char* reason;
};

/// Whether a product takes less time than its launch, on a device that runs so many threads at once.
template <class Space>
bool is_launch_bound(std::int64_t rows, std::int64_t entries, std::int64_t threads) {
  return rows + entries <= (Shape<Space>::gpu ? 4 * threads : 512);
}

/// Whether no row is far longer than the mean.
inline bool has_even_rows(const RowStatistics& a) { return a.longest <= 8 * divide_up(a.entries, a.rows) + 64; }

inline MethodChoice choose_for_gpu(const RowStatistics& a, std::int64_t threads) {
  if (a.on_diagonals > 0.6)
    return {Method::sliced, "neighbouring rows share their diagonals, and so need almost no indices"};
  if (a.in_triples > 0.75 && a.rows >= threads / 2) return {Method::sliced, "one index serves three entries"};
  const bool alike = 3 * (a.longest - 1) * a.rows <= 4 * a.entries;
  if (alike && a.longest <= 32 && a.scattered < 0.1 && a.rows >= threads / 2)
    return {Method::sliced, "the rows are short and alike, so slices need little padding"};
  return {Method::packed, "the rows differ, so the entries are shared out evenly"};
}

/// Whether a GPU ends sooner with one launch on the CSR arrays than with a copy, which moves fewer bytes but takes a
/// second launch or a long chain of loads. CSR wins while the near half of L2 holds it, and a little longer against
/// two launches. Where short rows differ so much that most lanes wait, it wins only up to 3 entries a thread.
inline bool is_soonest_on_csr(const RowStatistics& a, std::int64_t threads) {
  const bool no_lanes_to_spare = 2 * a.rows >= threads;
  const bool outliers = a.longest > std::max<std::int64_t>(32, 8 * divide_up(a.entries, a.rows));
  const bool lanes_wait = (no_lanes_to_spare ? outliers : !has_even_rows(a)) && a.entries < 32 * a.rows;
  if (lanes_wait) return a.rows + a.entries < 3 * threads;
  const int bytes_a_thread = choose_for_gpu(a, threads).method == Method::sliced ? 148 : 170;
  return 12 * a.entries + 20 * a.rows < bytes_a_thread * threads;
}

/// Whether many CPU threads end sooner on the CSR arrays than on slices, by rough times in nanoseconds. Slices save a
/// little on each row and entry. But threads that share a window of sorted rows fight over y's cache lines, and long
/// rows are added to y by one thread afterwards.
inline bool is_too_small_to_slice(const RowStatistics& a, std::int64_t threads) {
  const bool shared = 10 * a.entries + 16 * a.rows >= Shape<Kokkos::DefaultHostExecutionSpace>::fewest_shared_bytes;
  if (!shared || a.on_diagonals > 0.6 || a.longest > 8192) return false;
  const std::int64_t saved = (3 * a.rows + (a.entries - a.long_row_entries) / 4) / threads;
  return saved < threads * (a.long_row_entries > 0 ? 350 : 100);
}

inline MethodChoice choose_for_cpu(const RowStatistics& a, std::int64_t threads) {
  if (is_too_small_to_slice(a, threads)) return {Method::csr_vector, "each thread has too little for a layout to pay"};
  // A miss costs more the further x is from fitting a cache. A block holds whole rows, and a table of its strips.
  const RowBlocking blocking(a.rows, a.cols, a.entries, static_cast<int>(threads));
  const bool misses = a.scattered > (a.cols > 1 << 21 ? 0.04 : 0.2) && a.in_triples < 0.5;
  const bool whole_rows_balance = a.longest * threads * 4 < a.entries;
  if (misses && whole_rows_balance && blocking.blocks * blocking.strips * 16 < a.entries) {
    return {Method::swept, "reads of x would miss the cache, so blocks of rows are stored by column"};
  }
  if (a.long_row_entries > 0) return {Method::sliced, "short rows fill the slices, and long ones are cut into pieces"};
  return {Method::sliced, "every row fits a slice, whose indices take the fewest bytes"};
}

/// Picks the kernel for `tuned`, from the statistics and the number of threads that the device runs at once.
template <class Space>
MethodChoice choose_method(const RowStatistics& a, std::int64_t threads) {
  if (a.entries == 0) return {Method::csr_vector, "there is nothing to lay out"};
  if (has_even_rows(a) && a.longest <= 2048 && is_launch_bound<Space>(a.rows, a.entries, threads)) {
    return {Method::csr_vector, "the launch takes longer than the product, so no layout would pay"};
  }
  if (Shape<Space>::gpu && is_soonest_on_csr(a, threads))
    return {Method::csr_vector, "a second launch would take longer than a layout saves"};
  // While a CPU's caches hold the values, reading them is cheaper than the mirror's unaligned loads.
  const bool past_cache = 8 * a.entries >= threads * Shape<Space>::cached_bytes;
  if (past_cache && a.mirrored == 1 && a.on_diagonals > 0.6 && a.repeated <= 0.85 && a.longest < 2 * most_diagonals) {
    return {Method::mirrored, "a sample is symmetric and on a few diagonals; unless all of it is, sliced takes over"};
  }
  // Short rows in L2 are read sooner from slices that share their values.
  const bool codes_pay =
      Shape<Space>::gpu && a.longest <= most_diagonals && (a.longest > 9 || a.entries > 40 * threads);
  if (codes_pay && a.rows == a.cols && a.on_diagonals > 0.6 && a.repeated > 0.85)
    return {Method::coded, "a sample repeats a few rows; unless all of it does, sliced takes over"};
  return Shape<Space>::gpu ? choose_for_gpu(a, threads) : choose_for_cpu(a, threads);
}

}  // namespace sparsemark::detail
