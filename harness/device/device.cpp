#include "harness/device/space.hpp"

#include <algorithm>
#include <atomic>

#include "harness/device/selection.hpp"
#include "harness/device/stagger.hpp"
#include "kernels/launch/elements.hpp"
#include "kernels/portability/gpu_calls.hpp"
#include "kernels/portability/runtime.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail::device {
namespace {

template <class MemorySpace>
using Bytes = Kokkos::View<char*, MemorySpace, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

template <class To, class From>
void copy_bytes(void* to, const void* from, std::size_t bytes) {
  // Without a space, Kokkos would wait for the whole device before and after.
  const Space space;
  Kokkos::deep_copy(space, Bytes<To>(static_cast<char*>(to), bytes),
                    Bytes<From>(static_cast<char*>(const_cast<void*>(from)), bytes));
  space.fence();
}

template <class MemorySpace>
std::shared_ptr<void> allocate_in(std::size_t bytes) {
  try {
    return {Kokkos::kokkos_malloc<MemorySpace>("sparsemark::buffer", std::max<std::size_t>(bytes, 1)),
            [](void* memory) { Kokkos::kokkos_free<MemorySpace>(memory); }};
  } catch (const std::runtime_error&) {
    throw std::bad_alloc();
  }
}

}  // namespace

template <class Side, class T>
struct Fill {
  using At = Elements<Side, T>;

  T* values;
  T value;

  KOKKOS_FUNCTION void operator()(const At& at) const { at.store(values, At::Values::broadcast(value)); }
};

std::string backend() { return lower_case(Space::name()); }

bool is_gpu() { return on_gpu<Space>; }
std::string kokkos_version() { return detail::kokkos_version(); }
bool pools_memory() { return pools_device_memory; }

GpuDescription describe() {
  try {
    return is_gpu() ? describe_gpu() : GpuDescription();
  } catch (const std::runtime_error& error) {
    throw Unavailable("this " + backend() + " build found no usable GPU: " + error.what());
  }
}

std::vector<DeviceListing> gpus() {
  describe();
  return gpu_inventory();
}

int gpu_in_use() { return current_gpu(); }
void use_gpu(int index) { make_gpu_current(index); }

Session::Session() {
  describe();
  select_device();
  // Without the command line, from which Kokkos 3.4 would take --threads, --device and --help.
  Kokkos::initialize();
  restore_device_defaults();
}

Session::~Session() { Kokkos::finalize(); }

void fence() { Space().fence(); }
void* stream() { return native_stream(Space()); }

void watch_kernels(void (*begin)(const char*), void (*end)(), const std::function<void()>& call) {
  namespace tools = Kokkos::Tools::Experimental;
  static void (*on_begin)(const char*) = nullptr;
  static void (*on_end)() = nullptr;
  on_begin = begin;
  on_end = end;
  // A tool that the user has loaded gets its callbacks back.
  const struct Restorer {
    tools::EventSet callbacks;
    ~Restorer() { tools::set_callbacks(callbacks); }
  } before{tools::get_callbacks()};

  tools::EventSet ours = before.callbacks;
  ours.begin_parallel_for = ours.begin_parallel_reduce = ours.begin_parallel_scan =
      [](const char* label, std::uint32_t /*device*/, std::uint64_t* /*kernel*/) { on_begin(label); };
  ours.end_parallel_for = ours.end_parallel_reduce =
      ours.end_parallel_scan = [](std::uint64_t /*kernel*/) { on_end(); };
  tools::set_callbacks(ours);
  call();
}

std::shared_ptr<void> allocate(std::size_t bytes, Memory memory) {
  if (memory == Memory::host) return allocate_in<Kokkos::HostSpace>(bytes);
  if (memory == Memory::pinned_host) return allocate_in<PinnedSpace<Space>>(bytes);
  if (on_gpu<Space> || bytes < 2 * alias_period) return allocate_in<Space::memory_space>(bytes);
  if (bytes > SIZE_MAX - alias_period) throw std::bad_alloc();
  static std::atomic<std::size_t> turn = 0;
  const std::shared_ptr<void> buffer = allocate_in<Space::memory_space>(bytes + alias_period);
  char* const start = static_cast<char*>(buffer.get()) + stagger(buffer.get(), turn++);
  // Our plans ask for them, so the peers' arrays and the probes' must have them too.
  prefer_huge_pages(start, bytes);
  return {buffer, start};
}

void copy_to_device(void* to, const void* from, std::size_t bytes) {
  copy_bytes<Space::memory_space, Kokkos::HostSpace>(to, from, bytes);
}

void copy_to_host(void* to, const void* from, std::size_t bytes) {
  copy_bytes<Kokkos::HostSpace, Space::memory_space>(to, from, bytes);
}

template <class T>
void fill(T* values, std::int64_t count, double value, Memory memory) {
  const auto element = static_cast<T>(value);
  if (memory == Memory::device)
    return place_elements<T>(Space(), "sparsemark::fill", count, Fill<Space, T>{values, element});
  place_elements<T>(HostSpace(), "sparsemark::fill", count, Fill<HostSpace, T>{values, element});
}

std::shared_ptr<double> zeroed_array(std::int64_t count, Memory memory) {
  auto array = allocate_array<double>(count, memory);
  fill(array.get(), count, 0, memory);
  return array;
}

template <class T>
BasicVector<T>::BasicVector(std::int64_t size, double value) : memory_(allocate(size * sizeof(T))), size_(size) {
  fill(value);
}

template <class T>
BasicVector<T>::BasicVector(const HostArray<double>& values) : BasicVector(static_cast<std::int64_t>(values.size())) {
  upload(values);
}

template <class T>
void BasicVector<T>::fill(double value) const {
  device::fill(data(), size_, value);
}

template <class T>
void BasicVector<T>::upload(const HostArray<double>& values) const {
  require_length("the host vector", values.size(), size_);
  upload_values(data(), values);
}

template <class T>
HostArray<double> BasicVector<T>::download() const {
  HostArray<T> values = download_array(data(), size_);
  if constexpr (std::is_same_v<T, double>) {
    return values;
  } else {
    return HostArray<double>(values.begin(), values.end());
  }
}

template void fill(double*, std::int64_t, double, Memory);
template void fill(float*, std::int64_t, double, Memory);
template class BasicVector<double>;
template class BasicVector<float>;

}  // namespace sparsemark::detail::device
