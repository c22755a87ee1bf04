#pragma once

#include <cstdint>
#include <string>

namespace sparsemark::detail {

struct GpuDescription {
  std::string name;
  std::string driver;
  std::int64_t memory_bytes = 0;
  std::int64_t cache_bytes = 0;  ///< the last level
  int multiprocessors = 0;
  int threads_per_multiprocessor = 0;
};

}  // namespace sparsemark::detail
