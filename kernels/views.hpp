#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <limits>
#include <new>
#include <stdexcept>
#include <string>

#include <vector>
#include "kernels/portability/pages.hpp"
#include "kernels/portability/traits.hpp"

namespace sparsemark {

/// Contiguous values that `Space` can reach and the caller owns. Any such rank-1 View converts to it.
template <class Space, class T>
using Vector = Kokkos::View<T*, typename Space::memory_space, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

/// A zero-based CSR matrix in the caller's arrays, which must outlive every plan made from it.
/// A row's columns may come in any order and may repeat. Rows and columns number fewer than 2³¹.
template <class ExecutionSpace, class ScalarType, class OffsetType = std::int32_t, class ColumnType = std::int32_t>
struct CsrMatrix {
  using Space = ExecutionSpace;
  using Scalar = ScalarType;
  using Offset = OffsetType;
  using Column = ColumnType;
  using Input = Vector<Space, const Scalar>;
  using Output = Vector<Space, Scalar>;

  std::int64_t rows = 0;
  std::int64_t cols = 0;
  Vector<Space, const Offset> offsets;  ///< rows + 1 of them, from 0 to the number of entries
  Vector<Space, const Column> columns;
  Vector<Space, const Scalar> values;

  std::int64_t entries() const { return static_cast<std::int64_t>(values.size()); }
};

namespace detail {

template <class Space, class T>
using Array = Kokkos::View<T*, typename Space::memory_space>;

/// Left uninitialised, so that the kernel that fills it is the first to touch it. Throws std::bad_alloc.
template <class Space, class T>
Array<Space, T> allocate(const std::string& label, std::int64_t count) {
  try {
    Array<Space, T> array(Kokkos::view_alloc(Kokkos::WithoutInitializing, "sparsemark::" + label), count);
    if (!on_gpu<Space>) prefer_huge_pages(array.data(), count * sizeof(T));
    return array;
  } catch (const std::runtime_error&) {
    throw std::bad_alloc();
  }
}

template <class View>
std::int64_t bytes_of(const View& array) {
  return array.size() * sizeof(typename View::value_type);
}

template <class Space, class T>
T read_element(const Space& space, const Array<Space, T>& array, std::int64_t index) {
  T value{};
  Kokkos::deep_copy(space, value, Kokkos::subview(array, index));
  space.fence();
  return value;
}

/// These two copy, and wait.
template <class Space, class T>
Array<Space, T> to_array(const Space& space, const std::string& label, const std::vector<T>& values) {
  auto array = allocate<Space, T>(label, static_cast<std::int64_t>(values.size()));
  Kokkos::deep_copy(space, array, Vector<Kokkos::DefaultHostExecutionSpace, const T>(values.data(), values.size()));
  space.fence();
  return array;
}

template <class Space, class View, class T = typename View::non_const_value_type>
std::vector<T> to_vector(const Space& space, const View& view) {
  std::vector<T> values(view.size());
  Kokkos::deep_copy(space, Vector<Kokkos::DefaultHostExecutionSpace, T>(values.data(), values.size()), view);
  space.fence();
  return values;
}

inline void require_length(const char* name, std::size_t length, std::size_t needed) {
  if (length == needed) return;
  throw std::invalid_argument(std::string(name) + " has " + std::to_string(length) + " elements but needs " +
                              std::to_string(needed));
}

template <class Matrix>
const Matrix& checked(const Matrix& a) {
  constexpr std::int64_t limit = std::numeric_limits<std::int32_t>::max();
  if (a.rows < 0 || a.cols < 0 || a.rows > limit || a.cols > limit) {
    throw std::invalid_argument("a matrix has between 0 and 2147483647 rows and columns");
  }
  require_length("offsets", a.offsets.size(), a.rows + 1);
  require_length("columns", a.columns.size(), a.values.size());
  return a;
}

KOKKOS_FORCEINLINE_FUNCTION std::int64_t divide_up(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

KOKKOS_FORCEINLINE_FUNCTION std::int64_t round_up(std::int64_t a, std::int64_t b) { return divide_up(a, b) * b; }

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T greater(T a, T b) {
  return b > a ? b : a;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T magnitude(T value) {
  return value < 0 ? -value : value;
}

/// From −1 to 1, with no pattern, and the same on every device.
KOKKOS_INLINE_FUNCTION double hashed_value(std::uint64_t place) {
  std::uint64_t bits = (place + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
  return static_cast<double>(bits >> 40) * 0x1p-23 - 1;
}

/// The first i in [begin, end) at which `reached(i)` holds, or `end`. Once it holds, it must hold for every later i.
template <class Predicate>
KOKKOS_INLINE_FUNCTION std::int64_t first_where(std::int64_t begin, std::int64_t end, const Predicate& reached) {
  while (begin < end) {
    const std::int64_t middle = begin + (end - begin) / 2;
    if (reached(middle)) {
      end = middle;
    } else {
      begin = middle + 1;
    }
  }
  return begin;
}

}  // namespace detail
}  // namespace sparsemark
