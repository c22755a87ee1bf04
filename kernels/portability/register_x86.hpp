#pragma once
// Included by register.hpp alone.

#include <immintrin.h>

#include "kernels/portability/register_simd.hpp"

namespace sparsemark::detail {

/// On Intel's processors before Sapphire Rapids, the microcode against Gather Data Sampling makes a gather take several
/// times as long as single loads.
#if defined(__SSE4A__) || defined(__AMX_TILE__)
inline constexpr bool gathers_fast = true;
#else
inline constexpr bool gathers_fast = false;
#endif

/// `Self` supplies the masked operations and `gather_unless`.
template <class Self, class T, int Lanes>
struct X86Register : SimdRegister<Self, T, Lanes> {
  using Base = SimdRegister<Self, T, Lanes>;
  using Value = typename Base::Value;

  /// AVX2's own gather is slower than single loads on AMD processors.
  template <bool Padded, class Index>
  static Value gather(const T* base, const Index* indices) {
    if constexpr (sizeof(Index) <= 4 && (Padded || (sizeof(Value) == 64 && gathers_fast))) {
      return Self::gather_unless(base, widened(indices), no_index<Index>);
    } else if constexpr (sizeof(Index) == 2 && Lanes == 4) {
      std::uint64_t four = 0;
      std::memcpy(&four, indices, sizeof four);
      asm("" : "+r"(four));  // Or the compiler loads them singly, and it is the loads that bound the loop.
      const auto low = static_cast<std::uint32_t>(four);
      const auto high = static_cast<std::uint32_t>(four >> 32);
      return Value{base[low & UINT16_MAX], base[low >> 16], base[high & UINT16_MAX], base[high >> 16]};
    } else {
      return Base::template gather<Padded>(base, indices);
    }
  }

 protected:
  /// Eight single loads. Padding reads base[0], which exists: there is no branch to mispredict.
  static Value load_each(const T* base, __m256i indices, __m256i absent) {
    alignas(32) std::uint32_t at[8];
    _mm256_store_si256(reinterpret_cast<__m256i*>(at), _mm256_andnot_si256(absent, indices));
    asm("" : "+m"(at));  // Or the compiler takes them from the register one by one, which is slower.
    return Value{base[at[0]], base[at[1]], base[at[2]], base[at[3]],
                 base[at[4]], base[at[5]], base[at[6]], base[at[7]]};
  }

 private:
  template <class Index>
  static auto widened(const Index* indices) {
    const auto* const halves = reinterpret_cast<const __m128i*>(indices);
    if constexpr (Lanes == 4) {
      return sizeof(Index) == 2 ? _mm_cvtepu16_epi32(_mm_loadl_epi64(halves)) : _mm_loadu_si128(halves);
    } else {
      return sizeof(Index) == 2 ? _mm256_cvtepu16_epi32(_mm_loadu_si128(halves))
                                : _mm256_loadu_si256(reinterpret_cast<const __m256i*>(indices));
    }
  }
};

#if defined(__AVX512F__) && defined(__AVX512VL__)

template <>
struct HostRegister<double> : X86Register<HostRegister<double>, double, 8> {
  /// AVX-512's masks cost nothing, and a branch on one might be mispredicted.
  static Value load(const double* base, std::int64_t at, std::uint32_t mask) {
    return _mm512_maskz_loadu_pd(static_cast<__mmask8>(mask), base + at);
  }
  static void store_masked(double* at, std::uint32_t mask, Value value) {
    _mm512_mask_storeu_pd(at, static_cast<__mmask8>(mask), value);
  }
  static void store_past_cache(double* at, Value value) { _mm512_stream_pd(at, value); }
  static Value gather_unless(const double* base, __m256i indices, int padding) {
    const __mmask8 present = _mm256_cmpneq_epi32_mask(indices, _mm256_set1_epi32(padding));
    if (gathers_fast) return _mm512_mask_i32gather_pd(Value{}, present, indices, base, sizeof(double));
    return _mm512_maskz_mov_pd(present,
                               load_each(base, indices, _mm256_cmpeq_epi32(indices, _mm256_set1_epi32(padding))));
  }
};

#else

template <>
struct HostRegister<double> : X86Register<HostRegister<double>, double, 4> {
  static __m256i sign_bits(std::uint32_t mask) {
    return _mm256_sllv_epi64(_mm256_set1_epi64x(mask), _mm256_setr_epi64x(63, 62, 61, 60));
  }
  static Value load_masked(const double* at, std::uint32_t mask) { return _mm256_maskload_pd(at, sign_bits(mask)); }
  static void store_masked(double* at, std::uint32_t mask, Value value) {
    _mm256_maskstore_pd(at, sign_bits(mask), value);
  }
  static void store_past_cache(double* at, Value value) { _mm256_stream_pd(at, value); }
  static Value gather_unless(const double* base, __m128i indices, int padding) {
    // Padding reads base[0], which exists, and is then cleared: no branch to mispredict.
    const __m128i absent = _mm_cmpeq_epi32(indices, _mm_set1_epi32(padding));
    const __m128i safe = _mm_andnot_si128(absent, indices);
    const auto low = static_cast<std::uint64_t>(safe[0]);
    const auto high = static_cast<std::uint64_t>(safe[1]);
    const Value read{base[low & UINT32_MAX], base[low >> 32], base[high & UINT32_MAX], base[high >> 32]};
    return _mm256_andnot_pd(_mm256_castsi256_pd(_mm256_cvtepi32_epi64(absent)), read);
  }
};

#endif

template <>
struct HostRegister<float> : X86Register<HostRegister<float>, float, 8> {
  static __m256i sign_bits(std::uint32_t mask) {
    const __m256i shifts = _mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24);
    return _mm256_sllv_epi32(_mm256_set1_epi32(static_cast<int>(mask)), shifts);
  }
  static Value load_masked(const float* at, std::uint32_t mask) { return _mm256_maskload_ps(at, sign_bits(mask)); }
  static void store_masked(float* at, std::uint32_t mask, Value value) {
    _mm256_maskstore_ps(at, sign_bits(mask), value);
  }
  static void store_past_cache(float* at, Value value) { _mm256_stream_ps(at, value); }
  static Value gather_unless(const float* base, __m256i indices, int padding) {
    const __m256i present = ~_mm256_cmpeq_epi32(indices, _mm256_set1_epi32(padding));
    if (!gathers_fast) return _mm256_and_ps(_mm256_castsi256_ps(present), load_each(base, indices, ~present));
    return _mm256_mask_i32gather_ps(Value{}, base, indices, _mm256_castsi256_ps(present), sizeof(float));
  }
};

}  // namespace sparsemark::detail
