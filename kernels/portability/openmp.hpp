#pragma once
// OpenMP's own loop schedules. Kokkos has no guided one, and what its other two do depends on its version.
// Needs OpenMP and not Kokkos.

#include <omp.h>

#include <algorithm>
#include <cstdint>

namespace sparsemark::detail {

inline int host_thread_count() { return omp_get_max_threads(); }

/// Runs `body(thread)` once on each host thread.
template <class Body>
void on_each_thread(const Body& body) {
#pragma omp parallel
  body(omp_get_thread_num());
}

// Every thread of `on_each_thread` must call these. None waits for the others at the end.

template <class Body>
void share_static(std::int32_t count, const Body& body) {
#pragma omp for schedule(static) nowait
  for (std::int32_t i = 0; i < count; ++i) body(i);
}

/// About 64 chunks a thread. With OpenMP's default of one item a chunk, the time is that of the shared counter.
template <class Body>
void share_dynamic(std::int32_t count, const Body& body) {
  const int chunk = std::clamp(count / (64 * omp_get_num_threads()), 16, 4096);
#pragma omp for schedule(dynamic, chunk) nowait
  for (std::int32_t i = 0; i < count; ++i) body(i);
}

template <class Body>
void share_guided(std::int32_t count, const Body& body) {
#pragma omp for schedule(guided) nowait
  for (std::int32_t i = 0; i < count; ++i) body(i);
}

}  // namespace sparsemark::detail
