#pragma once

#include <cstdint>
#include <string>

#include "kernels/portability/amd_caches.hpp"

namespace sparsemark::detail {

struct GpuDescription {
  std::string name;
  std::string driver;
  std::int64_t memory_bytes = 0;
  GpuCaches caches;
  int multiprocessors = 0;
  int threads_per_multiprocessor = 0;
};

}  // namespace sparsemark::detail
