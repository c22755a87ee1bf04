#pragma once
// Included by register.hpp alone.

#include <cstring>
#include <utility>

namespace sparsemark::detail {

/// A SIMD register in the compiler's own vector arithmetic. `Self` may replace the masked operations, the streaming
/// store and the gather by its processor's instructions.
template <class Self, class T, int Lanes>
struct SimdRegister {
  static constexpr int lanes = Lanes;
  static constexpr std::uint32_t all_lanes = (1U << lanes) - 1;
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from an alias of a dependent type.
  typedef T Value __attribute__((vector_size(lanes * sizeof(T))));

  static Value broadcast(T value) { return value - Value{}; }
  static T lane(Value value, int lane) { return value[lane]; }

  /// By halves, so that few additions wait for one another.
  static T sum(Value value) {
    if constexpr (lanes == 2) {
      return value[0] + value[1];
    } else {
      using Half = SimdRegister<void, T, lanes / 2>;
      typename Half::Value halves[2];
      std::memcpy(halves, &value, sizeof value);
      return Half::sum(halves[0] + halves[1]);
    }
  }

  template <bool WholeLines>
  static Value stream(const T* at) {
    Value value;
    std::memcpy(&value, at, sizeof(Value));
    return value;
  }
  // Masked moves are slow on AMD processors, and nearly every mask is full.
  static Value load(const T* base, std::int64_t at, std::uint32_t mask) {
    return (mask & all_lanes) == all_lanes ? stream<true>(base + at) : Self::load_masked(base + at, mask);
  }
  static void store(T* base, std::int64_t at, std::uint32_t mask, Value value) {
    if ((mask & all_lanes) != all_lanes) return Self::store_masked(base + at, mask, value);
    std::memcpy(base + at, &value, sizeof(Value));
  }

  static Value load_masked(const T* at, std::uint32_t mask) {
    Value value{};
    for (int i = 0; i < lanes; ++i) value[i] = ScalarRegister<T>::load(at, i, mask >> i);
    return value;
  }
  static void store_masked(T* at, std::uint32_t mask, Value value) {
    for (int i = 0; i < lanes; ++i) ScalarRegister<T>::store(at, i, mask >> i, value[i]);
  }
  static void store_past_cache(T* at, Value value) { store(at, 0, all_lanes, value); }

  /// A CPU runs ahead by itself, so the gather does the loading.
  template <bool WholeLines, class Index>
  static const Index* fetch(const Index* indices) {
    return indices;
  }
  template <bool Padded, class Index>
  static Value gather(const T* base, const Index* indices) {
    return gather_singly<Padded>(base, indices, std::make_index_sequence<lanes>());
  }
  template <bool Padded, class Index>
  static Value gather_of_three(const T* base, const Index* indices, int which) {
    return Self::template gather<Padded>(base + which, indices);
  }

 private:
  template <bool Padded, class Index, std::size_t... Lane>
  static Value gather_singly(const T* base, const Index* indices, std::index_sequence<Lane...> /*lanes*/) {
    return Value{ScalarRegister<T>::template gather<Padded>(base, indices[Lane])...};
  }
};

}  // namespace sparsemark::detail
