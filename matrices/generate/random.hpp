#pragma once

#include <cstdint>

#include "matrices/support/hash.hpp"

namespace sparsemark::detail {

/// SplitMix64, started from a hash of a seed and a counter. Each row, edge or entry has a stream of its own, so what it
/// draws depends on neither the thread nor the order. Only exact arithmetic is used: the standard library's
/// distributions differ between implementations. Draw once per statement, as the order of operands is unspecified.
class Random {
 public:
  /// Keeps apart the streams that one seed feeds.
  enum Purpose : std::uint64_t { pattern, numbering, values };

  Random(std::uint64_t seed, Purpose purpose) : state_(mix_bits(mix_bits(seed + golden_step) + purpose)) {}

  Random stream(std::uint64_t counter) const { return Random(mix_bits(state_ + counter * golden_step)); }

  std::uint64_t bits() { return mix_bits(state_ += golden_step); }

  /// In [0, count). The bias is below 2⁻³² for any 32-bit count.
  std::int32_t below(std::int64_t count) { return static_cast<std::int32_t>(bits() % count); }

  /// In [0, 1), and a multiple of 2⁻⁵², so that adding it to 0.5 is exact.
  double fraction() { return static_cast<double>(static_cast<std::int64_t>(bits() >> 12)) * 0x1p-52; }

 private:
  explicit Random(std::uint64_t state) : state_(state) {}

  std::uint64_t state_;
};

}  // namespace sparsemark::detail
