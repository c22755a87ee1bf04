#pragma once
// The device that this build runs on, for code that compiles without Kokkos. On a CPU backend it is the host.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "kernels/portability/gpu_description.hpp"
#include "matrices/host_matrix.hpp"

namespace sparsemark::detail::device {

std::string backend();
bool is_gpu();
std::string kokkos_version();
/// Whether the device's memory comes from a pool that other processes cannot open.
bool pools_memory();

struct Unavailable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Empty on a CPU backend. Throws Unavailable if there is no GPU.
GpuDescription describe();

/// Kokkos is running while this lives, and everything below needs it. Throws Unavailable if there is no device.
class Session {
 public:
  Session();
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
};

/// Waits for all queued work.
void fence();

/// The cudaStream_t or hipStream_t on which kernels are queued.
void* stream();

/// Runs `call`, with `begin(label)` before each Kokkos kernel that it launches and `end()` after it.
void watch_kernels(void (*begin)(const char*), void (*end)(), const std::function<void()>& call);

enum class Memory { device, host, pinned_host };

/// Uninitialised and untouched. Throws std::bad_alloc.
std::shared_ptr<void> allocate(std::size_t bytes, Memory memory = Memory::device);

/// Each page is first touched by the thread that the vector kernels give it to.
template <class T>
void fill(T* values, std::int64_t count, double value, Memory memory = Memory::device);
std::shared_ptr<double> zeroed_array(std::int64_t count, Memory memory);

// Both wait for the copy.
void copy_to_device(void* to, const void* from, std::size_t bytes);
void copy_to_host(void* to, const void* from, std::size_t bytes);

/// Doubles or floats on the device, each page first touched by the thread that the vector kernels give it to. Copies
/// share them. On the host they are doubles.
template <class T>
class BasicVector {
 public:
  BasicVector() = default;
  explicit BasicVector(std::int64_t size, double value = 0);
  explicit BasicVector(const HostArray<double>& values);

  T* data() const { return static_cast<T*>(memory_.get()); }
  std::int64_t size() const { return size_; }

  void fill(double value) const;
  void upload(const HostArray<double>& values) const;
  HostArray<double> download() const;

 private:
  std::shared_ptr<void> memory_;
  std::int64_t size_ = 0;
};

using Vector = BasicVector<double>;

template <class T>
std::shared_ptr<T> allocate_array(std::int64_t count, Memory memory = Memory::device) {
  return std::static_pointer_cast<T>(allocate(count * sizeof(T), memory));
}

template <class T>
std::shared_ptr<T> upload_array(const HostArray<T>& host) {
  auto array = allocate_array<T>(host.size());
  copy_to_device(array.get(), host.data(), host.size() * sizeof(T));
  return array;
}

/// Copies host doubles to the device as T, and waits.
template <class T>
void upload_values(T* to, const HostArray<double>& from) {
  if constexpr (std::is_same_v<T, double>) {
    copy_to_device(to, from.data(), from.size() * sizeof(T));
  } else {
    copy_to_device(to, HostArray<T>(from.begin(), from.end()).data(), from.size() * sizeof(T));
  }
}

template <class T>
HostArray<T> download_array(const T* array, std::int64_t count) {
  HostArray<T> host(count);
  copy_to_host(host.data(), array, count * sizeof(T));
  return host;
}

}  // namespace sparsemark::detail::device
