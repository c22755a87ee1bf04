#pragma once
// Included by register.hpp alone.

#include <immintrin.h>

namespace sparsemark::detail {

template <>
struct HostRegister<double> {
#if defined(__AVX512F__) && defined(__AVX512VL__)
  static constexpr int lanes = 8;
  using Value = __m512d;

  static Value broadcast(double value) { return _mm512_set1_pd(value); }
  static Value stream(const double* at) { return _mm512_loadu_pd(at); }
  static Value load(const double* base, std::int64_t at, std::uint32_t mask) {
    return _mm512_maskz_loadu_pd(static_cast<__mmask8>(mask), base + at);
  }
  static void store(double* base, std::int64_t at, std::uint32_t mask, Value value) {
    _mm512_mask_storeu_pd(base + at, static_cast<__mmask8>(mask), value);
  }
  static Value gather(const double* base, const std::int32_t* indices) {
    return gather_unless(base, _mm256_loadu_si256(reinterpret_cast<const __m256i*>(indices)), no_index<std::int32_t>);
  }
  static Value gather(const double* base, const std::uint16_t* indices) {
    const __m128i narrow = _mm_loadu_si128(reinterpret_cast<const __m128i*>(indices));
    return gather_unless(base, _mm256_cvtepu16_epi32(narrow), no_index<std::uint16_t>);
  }
  static Value gather_unless(const double* base, __m256i indices, int padding) {
    const __mmask8 present = _mm256_cmpneq_epi32_mask(indices, _mm256_set1_epi32(padding));
    return _mm512_mask_i32gather_pd(_mm512_setzero_pd(), present, indices, base, sizeof(double));
  }
#else
  static constexpr int lanes = 4;
  using Value = __m256d;
  static constexpr std::uint32_t all_lanes = 0xF;

  static Value broadcast(double value) { return _mm256_set1_pd(value); }
  static Value stream(const double* at) { return _mm256_loadu_pd(at); }
  // Masked moves are slow on AMD processors, and nearly every mask is full.
  static Value load(const double* base, std::int64_t at, std::uint32_t mask) {
    if ((mask & all_lanes) == all_lanes) return _mm256_loadu_pd(base + at);
    return _mm256_maskload_pd(base + at, sign_bits(mask));
  }
  static void store(double* base, std::int64_t at, std::uint32_t mask, Value value) {
    if ((mask & all_lanes) == all_lanes) return _mm256_storeu_pd(base + at, value);
    _mm256_maskstore_pd(base + at, sign_bits(mask), value);
  }
  static __m256i sign_bits(std::uint32_t mask) {
    return _mm256_sllv_epi64(_mm256_set1_epi64x(mask), _mm256_setr_epi64x(63, 62, 61, 60));
  }
#endif

  /// A CPU runs ahead by itself, so the gather does the loading.
  template <class Index>
  static const Index* fetch(const Index* indices) {
    return indices;
  }
  /// AVX2's own gather is slower than single loads on AMD processors.
  template <class Index>
  static Value gather(const double* base, const Index* indices) {
    Value value{};
    SPARSEMARK_UNROLL
    for (int i = 0; i < lanes; ++i) value[i] = ScalarRegister<double>::gather(base, indices[i]);
    return value;
  }
  static double lane(Value value, int lane) { return value[lane]; }
};

}  // namespace sparsemark::detail
