#include <algorithm>
#include <cmath>

#include "harness/device/probes.hpp"
#include "harness/verify.hpp"
#include "operations/probes/probes.hpp"
#include "operations/vector/operation.hpp"

namespace sparsemark::detail {
namespace {

using device::Vector;

constexpr double factor = 0.375;

/// The data repeats with a period that no power of two divides, so that gigabytes of it can be made and checked a block
/// at a time.
constexpr int period = 8191;
constexpr std::int64_t block_length = 64 * period;

/// Random multiples of 2⁻¹⁶, which makes every result here exact.
double element(std::int64_t i) {
  static const HostArray<double> values = random_vector(period, 1);
  return static_cast<std::int32_t>(values[i % period] * 65536) / 65536.0;
}

double triad_element(std::int64_t i) { return element(i) + factor * element(i + 1); }

template <class Element>
HostArray<double> first_block(std::int64_t length, const Element& at) {
  HostArray<double> block(std::min(length, block_length));
  for (std::size_t i = 0; i < block.size(); ++i) block[i] = at(i);
  return block;
}

Vector filled(std::int64_t length, int shift) {
  const HostArray<double> block = first_block(length, [=](std::int64_t i) { return element(i + shift); });
  Vector vector(length);
  for (std::int64_t i = 0; i < length; i += block_length) {
    device::copy_to_device(vector.data() + i, block.data(), 8 * std::min(block_length, length - i));
  }
  return vector;
}

template <class Right>
Verdict check(const Vector& result, const Right& right) {
  const HostArray<double> expected = first_block(result.size(), right);
  HostArray<double> found(expected.size());
  for (std::int64_t i = 0; i < result.size(); i += block_length) {
    const std::int64_t count = std::min(block_length, result.size() - i);
    device::copy_to_host(found.data(), result.data() + i, 8 * count);
    if (!std::equal(found.begin(), found.begin() + count, expected.begin())) {
      return {0, "the block from element " + std::to_string(i + 1) + " differs"};
    }
  }
  return {};
}

/// For a kernel that writes all of `output` and does not read it.
template <class Run, class Right>
Prepared streaming(double flops, double bytes, const Run& run, const Vector& output, const Right& right) {
  return {{flops, bytes, bytes, bytes}, run, [=] {
            output.fill(NAN);
            run();
            return check(output, right);
          }};
}

Prepared prepare_read(std::int64_t n) {
  const Vector total(1);
  double sum = 0;
  for (int i = 0; i < period; ++i) {
    const std::int64_t times = (n - i + period - 1) / period;
    sum += element(i) * times;
  }
  return streaming(n, 8.0 * n, device::make_read(filled(n, 0), total), total, [=](std::int64_t) { return sum; });
}

Prepared prepare_copy(std::int64_t n) {
  const Vector a = filled(n, 0);
  const Vector b(n);
  return streaming(
      0, 16.0 * n, [=] { device::copy(a, b); }, b, element);
}

Prepared prepare_triad(std::int64_t n) {
  const Vector a = filled(n, 0);
  const Vector b = filled(n, 1);
  const Vector c(n);
  return streaming(
      2.0 * n, 24.0 * n, [=] { device::triad(a, b, factor, c); }, c, triad_element);
}

/// It writes only lines that it has read, so no write-allocate traffic hides from the count.
Prepared prepare_update(std::int64_t n) {
  const Vector a = filled(n, 0);
  const Vector b = filled(n, 1);
  const auto run = [=] { device::update(a, b, factor); };
  return {{2.0 * n, 24.0 * n, 24.0 * n, 16.0 * n}, run, [=] {
            run();
            return check(a, triad_element);
          }};
}

Prepared prepare_host_update(std::int64_t n) {
  const auto a = device::zeroed_array(n, device::Memory::host);
  const auto b = device::zeroed_array(n, device::Memory::host);
  const auto run = [=, calls = std::shared_ptr(host_vector_operators(n))] { calls->axpy(factor, b.get(), a.get()); };
  return {{2.0 * n, 24.0 * n, 24.0 * n, 16.0 * n}, run, [=] {
            device::fill(b.get(), n, 1, device::Memory::host);
            run();
            return Verdict{0, std::count(a.get(), a.get() + n, factor) == n ? "" : "some elements differ"};
          }};
}

}  // namespace

Group host_bandwidth_group(std::int64_t bytes) {
  return {"", bytes, no_input, {{"host-bandwidth", "update", false, [=] { return prepare_host_update(bytes / 16); }}}};
}

Group bandwidth_group(std::int64_t bytes) {
  return {"",
          bytes,
          no_input,
          {{"bandwidth", "read", false, [=] { return prepare_read(bytes / 8); }},
           {"bandwidth", "copy", false, [=] { return prepare_copy(bytes / 16); }},
           {"bandwidth", "triad", false, [=] { return prepare_triad(bytes / 24); }},
           {"bandwidth", "update", false, [=] { return prepare_update(bytes / 16); }}}};
}

}  // namespace sparsemark::detail
