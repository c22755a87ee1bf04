#pragma once
// The kernels that measure the machine itself. All are queued, not waited for.

#include <functional>

#include "harness/device/device.hpp"

namespace sparsemark::detail::device {

/// Returns a call that leaves Σa in `total[0]`.
std::function<void()> make_read(const Vector& a, const Vector& total);

/// b = a
void copy(const Vector& a, const Vector& b);

/// c = a + factor·b
void triad(const Vector& a, const Vector& b, double factor, const Vector& c);

/// a += factor·b
void update(const Vector& a, const Vector& b, double factor);

/// Independent chains of arithmetic that `iterate_chains` runs for each element: enough to fill the pipelines.
int chain_count();

/// Chain c starts at a + c and takes `steps` steps of v = v·factor + addend, in registers. b is the sum of the chains.
void iterate_chains(const Vector& a, int steps, double factor, double addend, const Vector& b);

/// The probe of the compute roof in float. Each value starts `float_chains` chains, from itself times 1, 2, …; a chain
/// grows by `rate` in each of `steps` multiply-adds, and `to` gets their sum. `count` is a multiple of 16.
constexpr int float_chains = 12;
void grow_float_chains(const float* from, std::int64_t count, int steps, float rate, float* to);

}  // namespace sparsemark::detail::device
