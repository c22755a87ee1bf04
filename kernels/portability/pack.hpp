#pragma once

#include <cstdint>
#include <type_traits>

#include "kernels/portability/register.hpp"
#include "kernels/portability/traits.hpp"

namespace sparsemark::detail {

/// The `Width` values that one thread works on at a time: SIMD registers on a CPU, plain values on a GPU.
/// In memory they are `stride` apart. Bit i of a mask stands for value i; masked-off values are not touched and read as
/// 0.
template <class Space, class T, int Width, int Stride = Shape<Space>::element_stride>
struct Pack {
  using Register = std::conditional_t<on_gpu<Space>, ScalarRegister<T>, HostRegister<T>>;
  static constexpr int lanes = Register::lanes;
  static constexpr int parts = Width / lanes;
  static constexpr int stride = Stride;
  static constexpr std::uint32_t all = (1U << Width) - 1;
  static_assert(parts * lanes == Width && Width < 32 && (lanes == 1 || stride == 1));

  typename Register::Value part[parts];

  /// Where an item's Pack begins, if a launch's items cover consecutive places; and how many cover so many.
  KOKKOS_FORCEINLINE_FUNCTION static std::int64_t first_of(std::int64_t item) {
    return (item & ~std::int64_t{stride - 1}) * Width + (item & (stride - 1));
  }
  KOKKOS_FUNCTION static std::int64_t items(std::int64_t length) {
    return (length + Width * stride - 1) / (Width * stride) * stride;
  }

  /// The mask of those values from `first` on that lie before `end`.
  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t mask_before(std::int64_t first, std::int64_t end) {
    const std::int64_t left = end - first;
    if (left > (Width - 1) * stride) return all;
    return left <= 0 ? 0 : (2U << (static_cast<int>(left - 1) / stride)) - 1;
  }

  KOKKOS_FORCEINLINE_FUNCTION static Pack broadcast(T value) {
    return by_part([=](int) { return Register::broadcast(value); });
  }

  /// From `Width` values that lie side by side.
  KOKKOS_FORCEINLINE_FUNCTION static Pack from_array(const T* values) {
    return by_part([=](int p) { return Register::load(values, p * lanes, all); });
  }

  /// The given value, then zeros.
  KOKKOS_FORCEINLINE_FUNCTION static Pack first_only(T value) {
    const T values[Width] = {value};
    return load(values, 0, 1);
  }

  /// Loads values that are read once, in order. `WholeLines`: the lane group reads whole cache lines with this call.
  template <bool WholeLines>
  KOKKOS_FORCEINLINE_FUNCTION static Pack stream(const T* at) {
    prefetch_main_stream<Width * sizeof(T)>(at);
    if (WholeLines) prefetch_far<Width * sizeof(T)>(at);
    return by_part([=](int p) { return Register::template stream<WholeLines>(at + p * lanes * stride); });
  }

  KOKKOS_FORCEINLINE_FUNCTION static Pack load(const T* base, std::int64_t first, std::uint32_t mask) {
    return by_part([=](int p) { return Register::load(base, first + p * lanes * stride, mask >> (p * lanes)); });
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(T* base, std::int64_t first, std::uint32_t mask) const {
    SPARSEMARK_UNROLL
    for (int p = 0; p < parts; ++p) Register::store(base, first + p * lanes * stride, mask >> (p * lanes), part[p]);
  }

  /// Stores whole, aligned registers that will not be read soon, without first reading their lines.
  KOKKOS_FORCEINLINE_FUNCTION void store_past_cache(T* base, std::int64_t first, std::uint32_t mask) const {
    if constexpr (lanes > 1) {
      if (mask == all && reinterpret_cast<std::uintptr_t>(base + first) % sizeof(part[0]) == 0) {
        SPARSEMARK_UNROLL
        for (int p = 0; p < parts; ++p) Register::store_past_cache(base + first + p * lanes, part[p]);
        return;
      }
    }
    store(base, first, mask);
  }

  template <class Index>
  struct Indices {
    decltype(Register::template fetch<true>(static_cast<const Index*>(nullptr))) part[parts];
  };

  /// Loads indices that are read once, in order.
  template <bool WholeLines, bool Ahead = true, class Index>
  KOKKOS_FORCEINLINE_FUNCTION static Indices<Index> fetch(const Index* at) {
    if (Ahead && HostStreams::need_asking) prefetch_stream(at);
    if (Ahead && WholeLines) prefetch_far<Width * sizeof(Index)>(at);
    Indices<Index> indices;
    SPARSEMARK_UNROLL
    for (int p = 0; p < parts; ++p) indices.part[p] = Register::template fetch<WholeLines>(at + p * lanes * stride);
    return indices;
  }

  /// base[indices[i]], or, if `Padded`, 0 where the index is `no_index`.
  template <bool Padded, class Index>
  KOKKOS_FORCEINLINE_FUNCTION static Pack gather(const T* base, const Indices<Index>& indices) {
    return by_part([&](int p) { return Register::template gather<Padded>(base, indices.part[p]); });
  }

  /// The same from `base + which`, where each index stands for three consecutive places.
  template <bool Padded, class Index>
  KOKKOS_FORCEINLINE_FUNCTION static Pack gather_of_three(const T* base, const Indices<Index>& indices, int which) {
    return by_part([&](int p) { return Register::template gather_of_three<Padded>(base, indices.part[p], which); });
  }

  template <class Index>
  KOKKOS_FORCEINLINE_FUNCTION void scatter(T* base, const Index* indices) const {
    SPARSEMARK_UNROLL
    for (int i = 0; i < Width; ++i) {
      const Index index = indices[i * stride];
      if (index != no_index<Index>) base[index] = (*this)[i];
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION T operator[](int i) const { return Register::lane(part[i / lanes], i % lanes); }

  KOKKOS_FORCEINLINE_FUNCTION T sum() const {
    auto folded = part[0];
    SPARSEMARK_UNROLL
    for (int p = 1; p < parts; ++p) folded += part[p];
    return Register::sum(folded);
  }

  KOKKOS_FORCEINLINE_FUNCTION Pack operator+(const Pack& other) const {
    return by_part([&](int p) { return part[p] + other.part[p]; });
  }
  KOKKOS_FORCEINLINE_FUNCTION Pack operator*(const Pack& other) const {
    return by_part([&](int p) { return part[p] * other.part[p]; });
  }
  KOKKOS_FORCEINLINE_FUNCTION Pack operator*(T factor) const { return *this * broadcast(factor); }
  KOKKOS_FORCEINLINE_FUNCTION void operator+=(const Pack& other) {
    SPARSEMARK_UNROLL
    for (int p = 0; p < parts; ++p) part[p] += other.part[p];
  }
  KOKKOS_FORCEINLINE_FUNCTION void operator*=(const Pack& other) {
    SPARSEMARK_UNROLL
    for (int p = 0; p < parts; ++p) part[p] *= other.part[p];
  }

 private:
  template <class MakePart>
  KOKKOS_FORCEINLINE_FUNCTION static Pack by_part(MakePart make) {
    Pack pack;
    SPARSEMARK_UNROLL
    for (int p = 0; p < parts; ++p) pack.part[p] = make(p);
    return pack;
  }
};

}  // namespace sparsemark::detail
