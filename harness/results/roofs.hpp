#pragma once

#include <vector>

#include "harness/results/measured.hpp"

namespace sparsemark::detail {

/// The ceilings at one thread count, as a result's context holds them, or null if the memory roof was not measured.
/// Each is the fastest sample of the best kernel: a roof is what the machine can do, not what it usually does.
Json derive_ceilings(const std::vector<Measured>& cases, int threads, const Json& usable_caches);

/// The fields that hold a case against its roof: `memory_level`, `roof_share` and, if it lies above, `roof_note`.
Json place_under_roof(const Measured& one, const Json& ceilings, bool cold);

}  // namespace sparsemark::detail
