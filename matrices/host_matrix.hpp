#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace sparsemark::detail {

/// Leaves new elements uninitialised, so that the thread that fills a page is the first to touch it.
template <class T>
struct UninitialisedAllocator : std::allocator<T> {
  template <class U>
  struct rebind {
    using other = UninitialisedAllocator<U>;
  };

  template <class U>
  void construct(U* at) {
    ::new (static_cast<void*>(at)) U;
  }
};

template <class T>
using HostArray = std::vector<T, UninitialisedAllocator<T>>;

/// A matrix in CSR form. Within a row, columns ascend and none repeats.
struct HostMatrix {
  std::int32_t rows = 0;
  std::int32_t cols = 0;
  HostArray<std::int64_t> offsets{0};  ///< rows + 1 of them
  HostArray<std::int32_t> columns;
  HostArray<double> values;

  std::int64_t entries() const { return offsets.back(); }
};

}  // namespace sparsemark::detail
