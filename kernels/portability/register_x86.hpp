#pragma once
// Included by register.hpp alone.

#include <immintrin.h>

#include <array>

#include "kernels/portability/register_simd.hpp"

namespace sparsemark::detail {

/// Single loads beat the gather instruction on AMD's processors, where it is microcoded, and on Intel's before Sapphire
/// Rapids, where the microcode against Gather Data Sampling slows it severalfold.
#if defined(__AMX_TILE__)
inline constexpr bool gathers_fast = true;
#else
inline constexpr bool gathers_fast = false;
#endif

/// `Self` supplies the masked operations, `clear_absent`, and for eight lanes `gather_present`.
template <class Self, class T, int Lanes>
struct X86Register : SimdRegister<Self, T, Lanes> {
  using Base = SimdRegister<Self, T, Lanes>;
  using Value = typename Base::Value;

  /// `Again`: other gathers take the same indices, and should share the work on them.
  template <bool Padded, bool Again = false, class Index>
  [[gnu::always_inline]] static Value gather(const T* base, const Index* indices) {
    if constexpr (sizeof(Index) > 4 || (sizeof(Index) == 4 && Lanes == 4 && !Padded)) {
      return Base::template gather<Padded>(base, indices);
    } else if constexpr (gathers_fast && Lanes == 8 && (Padded || sizeof(Value) == 64)) {
      return Self::gather_present(base, indices);
    } else {
      const Value read = load_each(base, places<Padded, Again>(indices), std::make_index_sequence<Lanes>());
      return Padded ? Self::clear_absent(read, indices) : read;
    }
  }
  template <bool Padded, class Index>
  [[gnu::always_inline]] static Value gather_of_three(const T* base, const Index* indices, int which) {
    return gather<Padded, true>(base + which, indices);
  }

 protected:
  using Places = std::array<std::uint32_t, Lanes>;

  /// The indices in ordinary registers. Padding becomes 0, which exists, so there is no branch to mispredict.
  template <bool Padded, bool Again, class Index>
  [[gnu::always_inline]] static Places places(const Index* indices) {
    if constexpr (Padded && Lanes == 4) {  // Widened, so few still come out in two moves, and need less unpacking.
      const __m128i wide = widened(indices);
      const __m128i safe = _mm_andnot_si128(_mm_cmpeq_epi32(wide, _mm_set1_epi32(no_index<Index>)), wide);
      const auto half = [&](int word, int shift) { return static_cast<std::uint32_t>(safe[word] >> shift); };
      return {half(0, 0), half(0, 32), half(1, 0), half(1, 32)};
    }
    // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from an alias of a dependent type.
    typedef Index Indices __attribute__((vector_size(Lanes * sizeof(Index))));
    std::uint64_t words[sizeof(Indices) / 8];
    std::memcpy(words, indices, sizeof words);
    if constexpr (Padded) {
      Indices all;
      std::memcpy(&all, indices, sizeof all);
      all &= all != no_index<Index>;
      std::memcpy(words, &all, sizeof words);
      if constexpr (!Again) asm("" : "+m"(words));  // Loads take them out of a register sooner than extractions do.
    }
    // Or the compiler loads the indices singly, and it is the loads that bound the loop.
    for (std::uint64_t& word : words) asm("" : "+r"(word));
    Places at{};
    SPARSEMARK_UNROLL
    for (int lane = 0; lane < Lanes; ++lane) {
      const int byte = lane * sizeof(Index);
      const auto half = static_cast<std::uint32_t>(words[byte / 8] >> (byte & 4) * 8);
      at[lane] = sizeof(Index) == 4 ? half : lane % 2 == 0 ? half & UINT16_MAX : half >> 16;
    }
    return at;
  }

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

 private:
  template <std::size_t... Lane>
  [[gnu::always_inline]] static Value load_each(const T* base, const Places& at,
                                                std::index_sequence<Lane...> /*lanes*/) {
    return Value{base[at[Lane]]...};
  }
};

#if defined(__AVX512BW__) && defined(__AVX512VL__)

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
  template <class Index>
  static __mmask8 present(const Index* indices) {
    if constexpr (sizeof(Index) == 2) {
      return _mm_cmpneq_epi16_mask(_mm_loadu_si128(reinterpret_cast<const __m128i*>(indices)), _mm_set1_epi16(-1));
    } else {
      return _mm256_cmpneq_epi32_mask(widened(indices), _mm256_set1_epi32(-1));
    }
  }
  template <class Index>
  static Value clear_absent(Value read, const Index* indices) {
    return _mm512_maskz_mov_pd(present(indices), read);
  }
  template <class Index>
  static Value gather_present(const double* base, const Index* indices) {
    return _mm512_mask_i32gather_pd(Value{}, present(indices), widened(indices), base, sizeof(double));
  }

  /// One load a lane brings its three values, and a transposition sorts them. The three calls share both. The forms
  /// with a mask cost nothing, and spare the user a false warning from GCC 12.
  template <bool Padded, class Index>
  [[gnu::always_inline]] static Value gather_of_three(const double* base, const Index* indices, int which) {
    const Places at = places<Padded, true>(indices);
    const auto two_lanes = [&](int low, int high) {
      const __m512d first = _mm512_castpd256_pd512(_mm256_maskz_loadu_pd(7, base + at[low]));
      return _mm512_maskz_insertf64x4(all_lanes, first, _mm256_maskz_loadu_pd(7, base + at[high]), 1);
    };
    const auto four_lanes = [&](int first) {
      const __m512d even = two_lanes(first, first + 2);
      const __m512d odd = two_lanes(first + 1, first + 3);
      return which == 1 ? _mm512_maskz_unpackhi_pd(all_lanes, even, odd)
                        : _mm512_maskz_unpacklo_pd(all_lanes, even, odd);
    };
    const Value read = which == 2 ? _mm512_maskz_shuffle_f64x2(all_lanes, four_lanes(0), four_lanes(4), 0xDD)
                                  : _mm512_maskz_shuffle_f64x2(all_lanes, four_lanes(0), four_lanes(4), 0x88);
    return Padded ? clear_absent(read, indices) : read;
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
  template <class Index>
  static Value clear_absent(Value read, const Index* indices) {
    const __m128i absent = _mm_cmpeq_epi32(widened(indices), _mm_set1_epi32(no_index<Index>));
    return _mm256_andnot_pd(_mm256_castsi256_pd(_mm256_cvtepi32_epi64(absent)), read);
  }

  /// One load a lane brings its first two values, and the calls for those share it.
  template <bool Padded, class Index>
  [[gnu::always_inline]] static Value gather_of_three(const double* base, const Index* indices, int which) {
    if (which == 2) return gather<Padded, true>(base + 2, indices);
    const Places at = places<Padded, true>(indices);
    const __m256d even = _mm256_loadu2_m128d(base + at[2], base + at[0]);
    const __m256d odd = _mm256_loadu2_m128d(base + at[3], base + at[1]);
    const Value read = which == 0 ? _mm256_unpacklo_pd(even, odd) : _mm256_unpackhi_pd(even, odd);
    return Padded ? clear_absent(read, indices) : read;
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
  template <class Index>
  static __m256 present(const Index* indices) {
    return _mm256_castsi256_ps(~_mm256_cmpeq_epi32(widened(indices), _mm256_set1_epi32(no_index<Index>)));
  }
  template <class Index>
  static Value clear_absent(Value read, const Index* indices) {
    return _mm256_and_ps(present(indices), read);
  }
  template <class Index>
  static Value gather_present(const float* base, const Index* indices) {
    return _mm256_mask_i32gather_ps(Value{}, base, widened(indices), present(indices), sizeof(float));
  }
};

}  // namespace sparsemark::detail
