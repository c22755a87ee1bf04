#pragma once
// What a device is, for code that compiles without Kokkos.

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace sparsemark::detail {

struct GpuCaches {
  std::int64_t l2_bytes = 0;
  std::int64_t l3_bytes = 0;  ///< the Infinity Cache; 0 if there is none

  std::int64_t last_bytes() const { return std::max(l2_bytes, l3_bytes); }
};

/// The caches that HIP does not report, from ROCm's table of GPU specifications.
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

struct GpuDescription {
  std::string name;
  std::string driver;
  std::int64_t memory_bytes = 0;
  GpuCaches caches;
  int multiprocessors = 0;
  int threads_per_multiprocessor = 0;
};

/// One of a node's devices, and its limits.
struct DeviceListing {
  int index = 0;
  std::string name;
  std::string address{};  ///< on the PCI bus: the same whichever GPUs a process is shown
  std::int64_t memory_bytes = 0;
  std::int64_t cache_bytes = 0;  ///< the last level
  int processors = 0;            ///< multiprocessors, or cores
  int lanes = 0;                 ///< this and the rest are a GPU's alone
  int most_team_threads = 0;
  std::int64_t team_scratch_bytes = 0;
};

}  // namespace sparsemark::detail
