#pragma once
// The ranks that a launcher such as mpirun has started. Without a launcher, or without MPI, there is one, and every
// call here is trivial. Every rank makes each call that communicates, in the same order. All memory is the host's.
//
// A suite that sets `Suite::on_ranks` runs on every rank at once, and guarantees that:
// - every rank plans the same groups and cases, also a rank whose share of the work is empty;
// - `load`, `prepare`, `verify`, `reset`, `run`, `counters` and `trace`, which all ranks call in step, may communicate,
//   but then do so on every rank; a Prepared has the same callbacks and `operations` on every rank;
// - `work`, `plan`, the counters, the trace and the facts describe the whole job on rank 0, whose are recorded.
//
// The harness starts each sample at a barrier and takes the slowest rank's time. A case is wrong if any rank's verdict
// says so. It runs `load`, `prepare` and `verify` under `together`, so one rank may throw there and the case becomes a
// row that says why. Work that may throw on one rank and is followed by communication needs a `together` of its own;
// without it the error still ends the job, but takes the other cases with it.

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "harness/machine.hpp"
#include "kernels/distributed/communicator.hpp"

namespace sparsemark::detail::ranks {

/// All ranks. Ask again for each use: after an error it is a new one, free of the old one's stray messages.
Communicator& world();

inline int rank() { return world().rank(); }
inline int count() { return world().count(); }

inline double max(double own) { return world().largest(own); }
inline double sum(double own) { return world().total(own); }
inline void barrier() { max(0); }

inline void broadcast(void* data, std::size_t bytes, int root = 0) { world().broadcast(data, bytes, root); }

/// Joins the ranks' parts, of any sizes and in the order of the ranks, in the root's `whole`. The root's part may
/// already lie in its place. Elsewhere `whole` is not used.
void gather(const void* part, std::size_t bytes, void* whole, int root = 0);

/// Each rank's value.
template <class T>
std::vector<T> all_gather(const T& own) {
  return world().each(own);
}
std::vector<std::string> all_gather(const std::string& own);

/// Runs `step`. If it throws on any rank it throws on all: the lowest such rank's message, as an UnsupportedInput, an
/// InputError, a std::bad_alloc or else a std::runtime_error. Calls may nest, and some ranks may skip an inner one.
/// If the others have not come to the end of their step a few seconds after one rank has thrown, they may be waiting
/// for it, so it prints its message and ends the job.
void together(const std::function<void()>& step);

/// How many different devices the ranks have: GPUs, or on a CPU backend sets of cores. Fewer than `count()` if some
/// share one. Communicates, and needs a device::Session.
int device_count();

// Where the ranks of a job run. All of these communicate.

/// Gives this rank its threads, and returns how many: `wanted`, or if that is 0 OMP_NUM_THREADS or one for each of its
/// cores, and the same on every rank. Ranks to which the launcher gave the same cores divide them. Threads are bound
/// within that share as `bind` says, unless that is empty and the OpenMP variables say how. Call it before any threads
/// start.
int take_threads(int wanted, const std::string& bind);

/// A result's `placement`. Needs a device::Session.
RankPlacement describe_placement();

/// As `usable_caches`, for all ranks together.
std::vector<Cache> caches_of_all();

}  // namespace sparsemark::detail::ranks
