#include "harness/device/space.hpp"

#include <algorithm>
#include <cctype>
#include <limits>

#include "kernels/launch/elements.hpp"
#include "kernels/portability/runtime.hpp"
#include "kernels/portability/spaces.hpp"
#include "matrices/errors.hpp"

namespace sparsemark::detail::device {
namespace {

template <class MemorySpace>
using Bytes = Kokkos::View<char*, MemorySpace, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

template <class To, class From>
void copy_bytes(void* to, const void* from, std::size_t bytes) {
  Kokkos::deep_copy(Bytes<To>(static_cast<char*>(to), bytes),
                    Bytes<From>(static_cast<char*>(const_cast<void*>(from)), bytes));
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

/// Writes each row from the thread that an even split gives it to.
void touch_rows(const std::int64_t* offsets, const Matrix& a) {
  std::int32_t* const own_offsets = a.offsets.get();
  std::int32_t* const columns = a.columns.get();
  double* const values = a.values.get();
  for_each(
      Space(), "sparsemark::first_touch", even_split(Space(), a.rows), KOKKOS_LAMBDA(std::int64_t row) {
        own_offsets[row] = 0;
        for (auto j = offsets[row]; j < offsets[row + 1]; ++j) values[j] = columns[j] = 0;
      });
}

std::string backend() {
  std::string name = Space::name();
  for (char& letter : name) letter = static_cast<char>(std::tolower(letter));
  return name;
}

bool is_gpu() { return on_gpu<Space>; }
std::string kokkos_version() { return detail::kokkos_version(); }

GpuDescription describe() {
  try {
    return is_gpu() ? describe_gpu() : GpuDescription();
  } catch (const std::runtime_error& error) {
    throw Unavailable("this " + backend() + " build found no usable GPU: " + error.what());
  }
}

Session::Session() {
  describe();
  // Without the command line, from which Kokkos 3.4 would take --threads, --device and --help.
  Kokkos::initialize();
}

Session::~Session() { Kokkos::finalize(); }

void fence() { Space().fence(); }
void* stream() { return native_stream(Space()); }

std::shared_ptr<void> allocate(std::size_t bytes, Memory memory) {
  return memory == Memory::device ? allocate_in<Space::memory_space>(bytes) : allocate_in<PinnedSpace<Space>>(bytes);
}

void copy_to_device(void* to, const void* from, std::size_t bytes) {
  copy_bytes<Space::memory_space, Kokkos::HostSpace>(to, from, bytes);
}

void copy_to_host(void* to, const void* from, std::size_t bytes) {
  copy_bytes<Kokkos::HostSpace, Space::memory_space>(to, from, bytes);
}

Vector::Vector(std::int64_t size, double value) : memory_(allocate(size * sizeof(double))), size_(size) { fill(value); }

Vector::Vector(const HostArray<double>& values) : Vector(static_cast<std::int64_t>(values.size())) { upload(values); }

void Vector::fill(double value) const {
  using At = Elements<Space, double>;
  double* const values = data();
  for_elements<double>(
      Space(), "sparsemark::fill", size_,
      KOKKOS_LAMBDA(const At& at) { at.store(values, At::Values::broadcast(value)); });
}

void Vector::upload(const HostArray<double>& values) const {
  require_length("the host vector", values.size(), size_);
  copy_to_device(data(), values.data(), size_ * sizeof(double));
}

HostArray<double> Vector::download() const { return download_array(data(), size_); }

Matrix::Matrix(const HostMatrix& host) : rows(host.rows), cols(host.cols), entries(host.entries()) {
  if (entries > std::numeric_limits<std::int32_t>::max()) {
    throw UnsupportedInput("the benchmarks take at most 2147483647 entries, not " + std::to_string(entries));
  }
  offsets = allocate_array<std::int32_t>(rows + 1);
  columns = allocate_array<std::int32_t>(entries);
  values = allocate_array<double>(entries);
  if (!is_gpu()) touch_rows(host.offsets.data(), *this);

  HostArray<std::int32_t> narrow(rows + 1);
  std::copy(host.offsets.begin(), host.offsets.end(), narrow.begin());
  copy_to_device(offsets.get(), narrow.data(), narrow.size() * sizeof(std::int32_t));
  copy_to_device(columns.get(), host.columns.data(), entries * sizeof(std::int32_t));
  copy_to_device(values.get(), host.values.data(), entries * sizeof(double));
}

}  // namespace sparsemark::detail::device
