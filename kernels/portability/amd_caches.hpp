#pragma once
// The caches of AMD's GPUs that HIP does not report. The sizes are those of ROCm's table of GPU specifications.

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>

namespace sparsemark::detail {

struct GpuCaches {
  std::int64_t l2_bytes = 0;
  std::int64_t l3_bytes = 0;  ///< the Infinity Cache; 0 if there is none

  std::int64_t last_bytes() const { return std::max(l2_bytes, l3_bytes); }
};

/// `arch` is such as gfx942:sramecc+:xnack-. Cards of one architecture differ, and each gets the largest cache among
/// them. An architecture that came after this table gets the largest of all.
inline GpuCaches amd_caches(std::string_view arch, std::int64_t reported_l2_bytes, int compute_units) {
  constexpr std::int64_t mebibyte = 1 << 20;
  const auto is = [&](std::string_view start) { return arch.substr(0, start.size()) == start; };
  if (is("gfx94") || is("gfx95")) {
    const int dies = (compute_units + 37) / 38;  // Each has up to 38 units, and an L2 of its own.
    return {std::max(reported_l2_bytes, (is("gfx95") ? (compute_units + 31) / 32 : dies) * 4 * mebibyte),
            256 * mebibyte};
  }
  constexpr std::pair<std::string_view, int> mebibytes[] = {{"gfx8", 0},      {"gfx90", 0},    {"gfx101", 0},
                                                            {"gfx1030", 128}, {"gfx1031", 96}, {"gfx1032", 32},
                                                            {"gfx1100", 96},  {"gfx1101", 64}, {"gfx1102", 32}};
  for (const auto& [start, size] : mebibytes) {
    if (is(start)) return {reported_l2_bytes, size * mebibyte};
  }
  return {reported_l2_bytes, 256 * mebibyte};
}

}  // namespace sparsemark::detail
