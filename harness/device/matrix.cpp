#include "harness/device/matrix.hpp"

#include <cstdlib>
#include <limits>

#include "matrices/errors.hpp"

namespace sparsemark::detail::device {
namespace {

/// Each row is written by the host thread that an even split gives it to. The offsets alone if `columns` is null.
template <class Offset>
void copy_rows(const HostMatrix& from, Offset* offsets, std::int32_t* columns, double* values) {
  offsets[0] = 0;
#pragma omp parallel for schedule(static)
  for (std::int64_t row = 0; row < from.rows; ++row) {
    offsets[row + 1] = static_cast<Offset>(from.offsets[row + 1]);
    for (auto j = from.offsets[row]; columns != nullptr && j < from.offsets[row + 1]; ++j) {
      columns[j] = from.columns[j];
      values[j] = from.values[j];
    }
  }
}

void copy_on_host(const HostMatrix& from, const Matrix& to) {
  if (to.wide) return copy_rows(from, static_cast<std::int64_t*>(to.offsets.get()), to.columns.get(), to.values.get());
  copy_rows(from, to.narrow_offsets(), to.columns.get(), to.values.get());
}

std::size_t offset_bytes(std::int64_t rows, bool wide) { return (rows + 1) * (wide ? 8 : 4); }

void upload(const Matrix& to, const void* offsets, const std::int32_t* columns, const double* values) {
  copy_to_device(to.offsets.get(), offsets, offset_bytes(to.rows, to.wide));
  copy_to_device(to.columns.get(), columns, to.entries * sizeof(std::int32_t));
  copy_to_device(to.values.get(), values, to.entries * sizeof(double));
}

}  // namespace

bool needs_wide_offsets(const HostMatrix& a) {
  return a.entries() > std::numeric_limits<std::int32_t>::max() || std::getenv("SPARSEMARK_WIDE_OFFSETS") != nullptr;
}

double product_bytes(const HostMatrix& a) {
  return 12.0 * a.entries() + offset_bytes(a.rows, needs_wide_offsets(a)) + 8.0 * a.cols + 8.0 * a.rows;
}

Matrix::Matrix(const HostMatrix& shape, Memory memory, Unfilled)
    : rows(shape.rows),
      cols(shape.cols),
      entries(shape.entries()),
      wide(needs_wide_offsets(shape)),
      offsets(allocate(offset_bytes(rows, wide), memory)),
      columns(allocate_array<std::int32_t>(entries, memory)),
      values(allocate_array<double>(entries, memory)) {}

Matrix::Matrix(const HostMatrix& host, Memory memory) : Matrix(host, memory, Unfilled()) {
  memory == Memory::device ? fill(host) : copy_on_host(host, *this);
}

void Matrix::fill(const HostMatrix& host) const {
  if (!is_gpu()) return copy_on_host(host, *this);
  if (wide) return upload(*this, host.offsets.data(), host.columns.data(), host.values.data());
  HostArray<std::int32_t> narrow(rows + 1);
  copy_rows(host, narrow.data(), nullptr, nullptr);
  upload(*this, narrow.data(), host.columns.data(), host.values.data());
}

void Matrix::fill(const Matrix& in_host_memory) const {
  upload(*this, in_host_memory.offsets.get(), in_host_memory.columns.get(), in_host_memory.values.get());
}

std::int32_t* Matrix::narrow_offsets() const {
  if (wide) throw UnsupportedInput("this variant takes 32-bit offsets, and so at most 2147483647 entries");
  return static_cast<std::int32_t*>(offsets.get());
}

}  // namespace sparsemark::detail::device
