#pragma once
// Included by register.hpp alone.

#include "kernels/portability/register_simd.hpp"

#if __ARM_FEATURE_SVE_BITS == 256 || __ARM_FEATURE_SVE_BITS == 512
#include <arm_sve.h>
#define SPARSEMARK_SVE_BITS __ARM_FEATURE_SVE_BITS
#else
#define SPARSEMARK_SVE_BITS 0  // At 128 bits NEON is as wide.
#endif

namespace sparsemark::detail {

/// NEON has no masked moves and no gather.
template <class T>
struct NeonRegister : SimdRegister<NeonRegister<T>, T, 16 / sizeof(T)> {};

#if SPARSEMARK_SVE_BITS > 0

template <class T>
struct SveLanes;

template <>
struct SveLanes<double> {
  using Vector = svfloat64_t __attribute__((arm_sve_vector_bits(SPARSEMARK_SVE_BITS)));

  static svbool_t chosen(std::uint32_t mask) {
    const svbool_t all = svptrue_b64();
    return svcmpne(all, svand_x(all, svlsr_x(all, svdup_u64(mask), svindex_u64(0, 1)), std::uint64_t{1}),
                   std::uint64_t{0});
  }
  static svint64_t widened(const std::uint16_t* indices) { return svld1uh_s64(svptrue_b64(), indices); }
  static svint64_t widened(const std::int32_t* indices) { return svld1sw_s64(svptrue_b64(), indices); }
};

template <>
struct SveLanes<float> {
  using Vector = svfloat32_t __attribute__((arm_sve_vector_bits(SPARSEMARK_SVE_BITS)));

  static svbool_t chosen(std::uint32_t mask) {
    const svbool_t all = svptrue_b32();
    return svcmpne(all, svand_x(all, svlsr_x(all, svdup_u32(mask), svindex_u32(0, 1)), 1U), 0U);
  }
  static svint32_t widened(const std::uint16_t* indices) { return svld1uh_s32(svptrue_b32(), indices); }
  static svint32_t widened(const std::int32_t* indices) { return svld1_s32(svptrue_b32(), indices); }
};

template <class T>
struct SveRegister : SimdRegister<SveRegister<T>, T, SPARSEMARK_SVE_BITS / 8 / sizeof(T)> {
  using Base = SimdRegister<SveRegister<T>, T, SPARSEMARK_SVE_BITS / 8 / sizeof(T)>;
  using Value = typename Base::Value;
  using Lanes = SveLanes<T>;
  using Vector = typename Lanes::Vector;

  static Value load_masked(const T* at, std::uint32_t mask) { return Vector(svld1(Lanes::chosen(mask), at)); }
  static void store_masked(T* at, std::uint32_t mask, Value value) { svst1(Lanes::chosen(mask), at, Vector(value)); }
  static void store_past_cache(T* at, Value value) { svstnt1(svptrue_b8(), at, Vector(value)); }

  template <bool Padded, class Index>
  static Value gather(const T* base, const Index* indices) {
    if constexpr (std::is_same_v<Index, std::uint16_t> || std::is_same_v<Index, std::int32_t>) {
      const auto wide = Lanes::widened(indices);
      const svbool_t present = Padded ? svcmpne(svptrue_b8(), wide, no_index<Index>) : svptrue_b8();
      return Vector(svld1_gather_index(present, base, wide));
    } else {
      return Base::template gather<Padded>(base, indices);
    }
  }
};

template <>
struct HostRegister<double> : SveRegister<double> {};

#else

template <>
struct HostRegister<double> : NeonRegister<double> {};

#endif

#if SPARSEMARK_SVE_BITS == 256
template <>
struct HostRegister<float> : SveRegister<float> {};
#else
/// Also where SVE has 512 bits: sixteen lanes are more than the narrowest Pack has.
template <>
struct HostRegister<float> : NeonRegister<float> {};
#endif

}  // namespace sparsemark::detail
