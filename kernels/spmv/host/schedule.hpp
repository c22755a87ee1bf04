#pragma once

#include <algorithm>
#include <vector>

#include "kernels/portability/openmp.hpp"
#include "kernels/spmv/host/row_sum.hpp"

namespace sparsemark::detail {

enum class Policy {
  even_rows,  ///< OpenMP's static
  dynamic,
  guided,
  even_entries,  ///< whole rows, with as nearly equal entries as they allow
  merge,         ///< equal rows plus entries, cutting rows where it must
};

/// Where a thread's share begins: at this entry, which lies in this row.
struct Cut {
  std::int32_t row;
  std::int32_t entry;
};

/// threads + 1 cuts, for the two policies that work theirs out in advance.
inline std::vector<Cut> cuts_for(Policy policy, const HostCsr& a, int threads) {
  const std::int32_t* const offsets = a.offsets;
  const std::int64_t entries = offsets[a.rows];
  std::vector<Cut> cuts{{0, 0}};
  for (int t = 1; t < threads; ++t) {
    if (policy == Policy::merge) {
      // The merge path lists each row's entries and then its end, which is thus item offsets[row + 1] + row.
      const std::int64_t item = (entries + a.rows) * t / threads;
      const auto ends_before = [&](const std::int32_t& end) { return end + (&end - (offsets + 1)) < item; };
      const auto row = std::partition_point(offsets + 1, offsets + a.rows + 1, ends_before) - (offsets + 1);
      cuts.push_back({static_cast<std::int32_t>(row), static_cast<std::int32_t>(item - row)});
    } else {
      const std::int64_t entry = entries * t / threads;
      auto row = std::lower_bound(offsets, offsets + a.rows, entry) - offsets;
      if (row > cuts.back().row && entry - offsets[row - 1] < offsets[row] - entry) --row;
      cuts.push_back({static_cast<std::int32_t>(row), offsets[row]});
    }
  }
  cuts.push_back({a.rows, offsets[a.rows]});
  return cuts;
}

/// A way to share a matrix's rows among a fixed number of host threads.
class Schedule {
 public:
  Schedule(Policy policy, const HostCsr& a, int threads) : policy_(policy), carries_(threads) {
    if (policy == Policy::even_entries || policy == Policy::merge) cuts_ = cuts_for(policy, a, threads);
  }

  /// Calls `row_end(row, begin, end)` for the entries with which this thread finishes each of its rows, then
  /// `carry(begin, end)` for those that it has of a row which another finishes. Every thread must call it.
  template <class RowEnd, class Carry>
  void visit(const HostCsr& a, int thread, const RowEnd& row_end, const Carry& carry) const {
    const auto whole = [&](std::int32_t row) { row_end(row, a.offsets[row], a.offsets[row + 1]); };
    if (policy_ == Policy::even_rows) return share_static(a.rows, whole);
    if (policy_ == Policy::dynamic) return share_dynamic(a.rows, whole);
    if (policy_ == Policy::guided) return share_guided(a.rows, whole);
    const Cut stop = cuts_[thread + 1];
    std::int32_t entry = cuts_[thread].entry;
    for (std::int32_t row = cuts_[thread].row; row < stop.row; entry = a.offsets[++row]) {
      row_end(row, entry, a.offsets[row + 1]);
    }
    carry(entry, stop.entry);
  }

  /// y = Ax. `around(thread, work)` must call `work(tally)`, which calls `tally(entries)` as it goes.
  template <class Around>
  void multiply(const HostCsr& a, const double* x, double* y, const Around& around) {
    on_each_thread([&](int thread) {
      around(thread, [this, a, x, y, thread](const auto& tally) {
        const auto sum = [&](std::int32_t begin, std::int32_t end) {
          tally(end - begin);
          return row_sum(a, begin, end, x);
        };
        visit(
            a, thread, [&](std::int32_t row, std::int32_t begin, std::int32_t end) { y[row] = sum(begin, end); },
            [&](std::int32_t begin, std::int32_t end) { carries_[thread] = sum(begin, end); });
      });
    });
    if (policy_ != Policy::merge) return;
    for (std::size_t t = 0; t < carries_.size(); ++t) {
      if (cuts_[t + 1].row < a.rows) y[cuts_[t + 1].row] += carries_[t];
    }
  }

  void multiply(const HostCsr& a, const double* x, double* y) {
    multiply(a, x, y, [](int /*thread*/, const auto& work) { work([](std::int32_t /*entries*/) {}); });
  }

 private:
  Policy policy_;
  std::vector<Cut> cuts_;
  std::vector<double> carries_;
};

}  // namespace sparsemark::detail
