#pragma once

#include <string>

#include "kernels/launch/sum.hpp"
#include "kernels/portability/pack.hpp"

namespace sparsemark::detail {

/// One thread's Pack of positions in vectors of one length. Positions past the end read as 0 and are not written.
template <class Space, class T>
class Elements {
 public:
  static constexpr int width = Shape<Space>::elements_per_thread;
  using Values = Pack<Space, T, width>;

  KOKKOS_FUNCTION static std::int64_t items(std::int64_t length) { return Values::items(length); }

  KOKKOS_FORCEINLINE_FUNCTION Elements(std::int64_t first, std::uint32_t mask, bool ahead = false)
      : first_(first), mask_(mask), ahead_(ahead) {}

  KOKKOS_FORCEINLINE_FUNCTION Values operator()(const T* vector) const {
    if (ahead_) prefetch_main_stream<width * sizeof(T)>(vector + first_);
    return Values::load(vector, first_, mask_);
  }
  KOKKOS_FORCEINLINE_FUNCTION void store(T* vector, const Values& values) const { values.store(vector, first_, mask_); }

 private:
  std::int64_t first_;
  std::uint32_t mask_;
  bool ahead_;
};

/// With `Ahead`, reads also ask for what lies further on.
template <class Space, class T, class Body, bool Ahead = false>
struct AtElements {
  std::int64_t length;
  Body body;

  template <class... Rest>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item, Rest... rest) const {
    using At = Elements<Space, T>;
    const std::int64_t first = At::Values::first_of(item);
    // The constant gives all but the last Pack a copy of the body without masks.
    if constexpr (!Shape<Space>::gpu) {
      // Without the hint, g++ makes a loop of three jumps.
      if (__builtin_expect(first + At::width <= length, 1)) return body(At(first, At::Values::all, Ahead), rest...);
    }
    const std::uint32_t mask = At::Values::mask_before(first, length);
    if (Shape<Space>::gpu && mask == At::Values::all) return body(At(first, At::Values::all), rest...);
    body(At(first, mask), rest...);
  }
};

/// The least that a pass moves: it has two or more vectors.
template <class T>
constexpr std::int64_t bytes_of_pass(std::int64_t length) {
  return 2 * length * sizeof(T);
}

/// For a pass over vectors that have been touched.
template <class T, class Space>
Split split_elements(const Space& space, std::int64_t length, int max_teams = std::numeric_limits<int>::max()) {
  return in_chunks<Space>(even_split(space, Elements<Space, T>::items(length), max_teams), bytes_of_pass<T>(length));
}

/// The most teams for a dot or an axpy on its own. One CPU thread moves a plain stream three times as fast as a
/// product's bytes, and starting the others takes longer the more they are: 5 µs for 16 of a Xeon's.
template <class T, class Space>
int teams_for_lone_pass(const Space& space, std::int64_t length) {
  if constexpr (!Shape<Space>::gpu) {
    if (bytes_of_pass<T>(length) < std::min(space.concurrency(), 16) * (21 << 10)) return 1;
  }
  return std::numeric_limits<int>::max();
}

/// Calls `launch(items_body)`. A thread reads ahead only in a share that must come from memory: from a cache, that
/// costs more than it saves.
template <class T, class Space, class Body, class Launch>
void launch_on_elements(int teams, std::int64_t length, const Body& body, const Launch& launch) {
  if constexpr (!Shape<Space>::gpu && HostStreams::spread) {
    if (bytes_of_pass<T>(length) / teams >= 8 << 20) return launch(AtElements<Space, T, Body, true>{length, body});
  }
  launch(AtElements<Space, T, Body>{length, body});
}

/// Runs `body(at)` over vectors of `length` elements.
template <class T, class Space, class Body>
void for_elements(const Space& space, std::string_view label, std::int64_t length, const Body& body,
                  int max_teams = std::numeric_limits<int>::max()) {
  const Split split = split_elements<T>(space, length, max_teams);
  launch_on_elements<T, Space>(split.teams, length, body,
                               [&](const auto& items) { for_each(space, label, split, items); });
}

/// The same for a first touch, which must leave each page with the thread whose share it is.
template <class T, class Space, class Body>
void place_elements(const Space& space, const std::string& label, std::int64_t length, const Body& body) {
  const Split split = even_split(space, Elements<Space, T>::items(length));
  for_each(space, label, split, AtElements<Space, T, Body>{length, body});
}

/// Runs `term(at, parts)` over vectors of `length` elements, then `finish(sums)`, as Reduction::sum describes.
template <int Count, class Space, class T, class Term, class Finish>
void sum_elements(const Space& space, std::string_view label, const Reduction<Space, T>& reduction, std::int64_t length,
                  const Term& term, const Finish& finish, int max_teams = Reduction<Space, T>::max_teams) {
  const Split split = split_elements<T>(space, length, lesser(max_teams, int{reduction.max_teams}));
  launch_on_elements<T, Space>(split.teams, length, term, [&](const auto& items) {
    reduction.template sum<typename Elements<Space, T>::Values, Count>(space, label, split, items, finish);
  });
}

}  // namespace sparsemark::detail
