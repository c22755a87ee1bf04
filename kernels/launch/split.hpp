#pragma once
// How a launch's items are shared out among its teams.

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "kernels/portability/traits.hpp"
#include "kernels/views.hpp"

namespace sparsemark::detail {

/// How many chunks of one share have been taken. Each count has its cache lines to itself.
struct alignas(128) ChunkCounter {
  int chunks = 0;
};

/// Consecutive items shared out among teams: evenly, or at `bounds` (teams + 1 of them) if those are given.
///
/// CPU threads with equal shares do not finish together: on 16 cores they waited for a sixth of a product. So a share
/// may be cut into chunks, and a thread that has done its own takes those that others have not begun.
struct Split {
  std::int64_t items = 0;
  int teams = 1;
  std::int64_t per_team = 0;
  const std::int64_t* bounds = nullptr;
  int chunks = 1;                 ///< in each share
  ChunkCounter* taken = nullptr;  ///< for each share; see WorkQueue

  /// Calls `work(share, chunk)` for each chunk that falls to team t.
  template <class Space, class Work>
  KOKKOS_FORCEINLINE_FUNCTION void take(int t, const Work& work) const {
    if constexpr (Shape<Space>::balances_itself) {
      work(t, 0);
    } else {
      for (int turn = 0; turn < (chunks > 1 ? teams : 1); ++turn) {
        const int share = (t + turn) % teams;
        for (int chunk = 0; chunk < chunks; ++chunk) {
          if (chunks > 1) chunk = Kokkos::atomic_fetch_add(&taken[share].chunks, 1);
          if (chunk < chunks) work(share, chunk);
        }
      }
    }
  }

  /// Calls `body(i, more...)` for one thread's items in a chunk. Neighbouring threads of a team get neighbouring items.
  /// Pass `more` and not a lambda that binds it: g++ leaves a large lambda out of line, and calls it for every item.
  template <class Space, class Body, class... More>
  KOKKOS_FORCEINLINE_FUNCTION void visit(int share, int thread, const Body& body, int chunk = 0, More... more) const {
    const bool uneven = !Shape<Space>::balances_itself && bounds != nullptr;
    std::int64_t begin = uneven ? bounds[share] : share * per_team;
    std::int64_t end = uneven ? bounds[share + 1] : lesser(begin + per_team, items);
    if (!Shape<Space>::balances_itself && chunks > 1) {
      const std::int64_t length = greater<std::int64_t>(end - begin, 0);
      end = begin + length * (chunk + 1) / chunks;
      begin += length * chunk / chunks;
    }
    for (std::int64_t i = begin + thread; i < end; i += Shape<Space>::team_size) body(i, more...);
  }
};

/// Holds the counts for one launch, which on a CPU has ended when its call returns.
class WorkQueue {
 public:
  explicit WorkQueue(const Split& split) : taken_(split.chunks > 1 ? split.teams : 0), split_(split) {
    split_.taken = taken_.data();
  }
  WorkQueue(const WorkQueue&) = delete;
  WorkQueue& operator=(const WorkQueue&) = delete;

  const Split& split() const { return split_; }

 private:
  std::vector<ChunkCounter> taken_;
  Split split_;
};

/// One item a thread on a GPU, as far as `max_teams` allows; one run of items a thread on a CPU.
template <class Space>
Split even_split(const Space& space, std::int64_t items, std::int64_t max_teams = std::numeric_limits<int>::max()) {
  constexpr int team_size = Shape<Space>::team_size;
  if (!Shape<Space>::balances_itself) max_teams = std::min<std::int64_t>(max_teams, space.concurrency());
  const std::int64_t per_team = team_size * std::max<std::int64_t>(1, divide_up(items, max_teams * team_size));
  const std::int64_t teams = Shape<Space>::balances_itself ? divide_up(items, per_team) : max_teams;
  return {items, static_cast<int>(std::max<std::int64_t>(teams, 1)), per_team};
}

/// At `bounds`, if they were made for as many teams as `space` now has.
template <class Space>
Split shared_split(const Space& space, std::int64_t items, const Array<Space, std::int64_t>& bounds) {
  Split split = even_split(space, items);
  if (bounds.size() == split.teams + std::size_t{1}) split.bounds = bounds.data();
  return split;
}

/// The same split, or all of it for one CPU thread if starting the others would take longer than moving so many bytes.
/// There is no count between: GNU OpenMP ends the threads that a smaller team leaves out.
template <class Space>
Split unless_small(const Split& split, std::int64_t bytes) {
  return bytes < Shape<Space>::fewest_shared_bytes ? Split{split.items, 1, split.items} : split;
}

/// For a launch that moves so many bytes, and is not the first to touch them. Only a share that is more than its
/// core's own cache may hold is cut, and a short launch is not shared at all.
template <class Space>
Split in_chunks(Split split, std::int64_t bytes) {
  constexpr std::int64_t chunk_bytes = 128 << 10;
  if (Shape<Space>::balances_itself || split.teams == 1) return split;
  if (bytes / split.teams < 2 << 20) return unless_small<Space>(split, bytes);
  split.chunks = static_cast<int>(std::min<std::int64_t>(bytes / split.teams / chunk_bytes, 32));
  split.chunks = std::clamp(Shape<Space>::max_summing_teams / split.teams, 1, split.chunks);
  return split;
}

}  // namespace sparsemark::detail
