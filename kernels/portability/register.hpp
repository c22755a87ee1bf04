#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#include "kernels/portability/loads.hpp"
#include "kernels/portability/macros.hpp"

namespace sparsemark::detail {

/// An index with every bit set marks padding. A gather gives 0 for it, so that an infinity or a NaN
/// elsewhere in x cannot leak into a row.
template <class Index>
inline constexpr Index no_index = static_cast<Index>(-1);

/// One value, with the operations that a Pack needs of a register. Bit i of a mask stands for lane i.
template <class T>
struct ScalarRegister {
  static constexpr int lanes = 1;
  using Value = T;

  KOKKOS_FORCEINLINE_FUNCTION static Value broadcast(T value) { return value; }
  template <bool WholeLines>
  KOKKOS_FORCEINLINE_FUNCTION static Value stream(const T* at) {
    return fetch<WholeLines>(at);
  }
  KOKKOS_FORCEINLINE_FUNCTION static Value load(const T* base, std::int64_t at, std::uint32_t mask) {
    return (mask & 1U) != 0 ? base[at] : T(0);
  }
  KOKKOS_FORCEINLINE_FUNCTION static void store(T* base, std::int64_t at, std::uint32_t mask, Value value) {
    if ((mask & 1U) != 0) base[at] = value;
  }

  /// The first half of a gather. A GPU starts several of these before it waits for any.
  template <bool WholeLines, class Index>
  KOKKOS_FORCEINLINE_FUNCTION static Index fetch(const Index* indices) {
    return WholeLines ? read_past_l1(indices) : *indices;
  }
  template <bool Padded, class Index>
  KOKKOS_FORCEINLINE_FUNCTION static Value gather(const T* base, Index index) {
    return !Padded || index != no_index<Index> ? base[index] : T(0);
  }
  /// For an index that stands for three consecutive places. A caller asks for each of them in turn.
  template <bool Padded, class Index>
  KOKKOS_FORCEINLINE_FUNCTION static Value gather_of_three(const T* base, Index index, int which) {
    return gather<Padded>(base + which, index);
  }
  KOKKOS_FORCEINLINE_FUNCTION static T sum(Value value) { return value; }
  KOKKOS_FORCEINLINE_FUNCTION static T lane(Value value, int /*lane*/) { return value; }
};

/// The widest register that the compiler's target has for T.
template <class T>
struct HostRegister : ScalarRegister<T> {};

}  // namespace sparsemark::detail

// A GPU's compiler also passes over the host's kernels for the device, where they never run and stay scalar.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#elif defined(__AVX2__)
#include "kernels/portability/register_x86.hpp"
#elif defined(__aarch64__) && defined(__ARM_NEON)
#include "kernels/portability/register_arm.hpp"
#endif
