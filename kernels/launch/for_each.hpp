#pragma once
// Every KOKKOS_LAMBDA in kernels/ stands in a `static` function. nvcc keeps a lambda's host-side helpers in variables
// private to each source file, so if two files shared the code that copies one, it would call a null pointer.

#include <cstdint>
#include <cstring>
#include <new>
#include <string>
#include <string_view>
#include <type_traits>

#include "kernels/launch/split.hpp"
#include "kernels/portability/macros.hpp"
#include "kernels/portability/native_launch.hpp"
#include "kernels/portability/traits.hpp"
#include "kernels/views.hpp"

namespace sparsemark::detail {

template <class Space>
using Range = Kokkos::RangePolicy<Space, Kokkos::IndexType<std::int64_t>>;

template <class Space, int Resident = Shape<Space>::resident_teams>
using Teams = Kokkos::TeamPolicy<Space, LaunchBoundsFor<Shape<Space>::team_size, Resident>>;

/// A body may ask for its own number of resident teams.
template <class Space, class Body, class = void>
inline constexpr int resident_teams_of = Shape<Space>::resident_teams;
template <class Space, class Body>
inline constexpr int resident_teams_of<Space, Body, std::void_t<decltype(Body::resident_teams)>> = Body::resident_teams;

template <class Space>
using Team = typename Teams<Space>::member_type;

template <class Space, class Body>
struct ForEach {
  Split split;
  Body body;

  SPARSEMARK_KERNEL void on_gpu_thread(std::int64_t item) const {
    const Body own = body;  // No store can alias a local copy, so its captures stay in registers.
    if (item < split.items) own(item);
  }

  /// On a CPU.
  SPARSEMARK_KERNEL void operator()(int thread) const {
    split.take<Space>(thread, [&](int share, int chunk) {
      const Body own = body;  // Inside the lambda, which g++ may leave out of line.
      split.visit<Space>(share, 0, own, chunk);
    });
  }
};

/// Keeps a kernel out of its caller, so that it is compiled once for all ways of running it.
template <class Kernel>
struct OutOfLine {
  const Kernel* kernel;

  __attribute__((noinline)) KOKKOS_FUNCTION void operator()(int thread) const { (*kernel)(thread); }
};

/// A copy for other CPU threads to read, good until this thread's next launch of its type. It is written only if it
/// differs from the last, so the launches that a solver repeats find their arguments in each core's own cache.
template <class Kernel>
const Kernel& published(const Kernel& kernel) {
  if constexpr (std::is_trivially_copyable_v<Kernel>) {
    struct alignas(128) Lines {
      unsigned char bytes[sizeof(Kernel)];
    };
    static thread_local Lines last;
    const void* const now = &kernel;
    if (std::memcmp(last.bytes, now, sizeof(Kernel)) != 0) std::memcpy(last.bytes, now, sizeof(Kernel));
    return *std::launder(reinterpret_cast<const Kernel*>(last.bytes));
  } else {
    return kernel;
  }
}

/// Runs `kernel(thread)` on so many CPU threads, and returns when all have ended. Unless a tool is watching, one
/// thread is the caller itself.
template <class Space, class Kernel>
void launch_threads(const Space& space, std::string_view label, int threads, const Kernel& kernel) {
  const OutOfLine<Kernel> call{&kernel};
  if (!Kokkos::Profiling::profileLibraryLoaded()) {
    if (threads == 1) return call(0);
    if (run_natively<OutOfLine<Kernel>>(space, threads, &published(kernel))) return;
  }
  Kokkos::parallel_for(std::string(label),
                       Kokkos::RangePolicy<Space, Kokkos::IndexType<int>>(space, 0, threads, Kokkos::ChunkSize(1)),
                       call);
}

/// Runs `body(i)` for every item of a split whose teams were not limited. Launches with one split give each item to the
/// same CPU thread, but for the last chunks, so the launch that fills an array places its pages for those that read it.
template <class Space, class Body>
void for_each(const Space& space, std::string_view label, const Split& split, const Body& body) {
  if (split.items == 0) return;
  if constexpr (Shape<Space>::gpu) {
    launch_natively<Shape<Space>::team_size, resident_teams_of<Space, Body>>(space, label, split.teams,
                                                                             ForEach<Space, Body>{split, body});
  } else {
    const WorkQueue queue(split);
    launch_threads(space, label, split.teams, ForEach<Space, Body>{queue.split(), body});
  }
}

/// The same over an even split of so many items.
template <class Space, class Body>
void for_each(const Space& space, std::string_view label, std::int64_t items, const Body& body) {
  for_each(space, label, even_split(space, items), body);
}

template <class First, class Second>
struct OneThenOther {
  First first;
  Second second;

  KOKKOS_FUNCTION void operator()(int thread) const {
    if (thread < first.split.teams) OutOfLine<First>{&first}(thread);
    if (thread < second.split.teams) OutOfLine<Second>{&second}(thread);
  }
};

/// Two loops in one launch on a CPU. Neither may touch what the other writes.
template <class Space, class First, class Second>
void for_each_of_two(const Space& space, std::string_view label, const Split& first_split, const First& first,
                     const Split& second_split, const Second& second) {
  const WorkQueue first_queue(first_split);
  const WorkQueue second_queue(second_split);
  launch_threads(space, label, std::max(first_split.teams, second_split.teams),
                 OneThenOther<ForEach<Space, First>, ForEach<Space, Second>>{{first_queue.split(), first},
                                                                             {second_queue.split(), second}});
}

/// `for_each`, for a plan that lets its caller say how to launch.
template <class Space>
struct Launcher {
  const Space& space;

  template <class Body>
  void operator()(std::string_view label, const Split& split, const Body& body) const {
    for_each(space, label, split, body);
  }
};

}  // namespace sparsemark::detail
