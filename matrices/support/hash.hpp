#pragma once

#include <cstdint>

namespace sparsemark::detail {

/// 2⁶⁴ over the golden ratio: the step of SplitMix64.
constexpr std::uint64_t golden_step = 0x9e3779b97f4a7c15;

/// The output function of SplitMix64: a bijection in which every input bit affects every output bit.
constexpr std::uint64_t mix_bits(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

}  // namespace sparsemark::detail
