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

}  // namespace sparsemark::detail::device
