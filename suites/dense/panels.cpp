#include "suites/dense/panels.hpp"

#include <fmt/format.h>

#include "matrices/errors.hpp"
#include "matrices/support/parallel.hpp"

namespace sparsemark::detail {
namespace {

/// A step costs about as much as copying so many values: its calls, and the part of the device that idles at its end.
constexpr double step_values = 1 << 20;

/// Lengths that cut `length` into nearly equal parts, longest first. They end on the edges of the product's blocks, or
/// if shorter than one, of its SIMD vectors.
std::vector<std::int64_t> part_lengths(std::int64_t length) {
  std::vector<std::int64_t> lengths{length};
  for (std::int64_t parts = 2; lengths.back() > 1; parts += ceil_divide(parts, 4)) {
    const std::int64_t even = ceil_divide(length, parts);
    const std::int64_t unit = even > 128 ? 128 : even > 16 ? 16 : 1;
    if (ceil_divide(even, unit) * unit < lengths.back()) lengths.push_back(ceil_divide(even, unit) * unit);
  }
  return lengths;
}

double cost_of(const Panels& panels) {
  return panels.link_values() + panels.step.values() + panels.steps() * step_values;
}

}  // namespace

std::int64_t Panels::cuts_m() const { return ceil_divide(whole.m, step.m); }
std::int64_t Panels::cuts_n() const { return ceil_divide(whole.n, step.n); }
std::int64_t Panels::cuts_k() const { return ceil_divide(whole.k, step.k); }

double Panels::held_values() const {
  return 1.0 * a_buffers() * step.m * step.k + 1.0 * b_buffers() * step.k * step.n +
         1.0 * c_buffers() * step.m * step.n;
}

double Panels::uploaded_values() const {
  const double a_times = cuts_k() == 1 ? 1 : cuts_n();
  const double b_times = b_buffers() == 1 ? 1 : cuts_m();
  return a_times * whole.m * whole.k + b_times * whole.k * whole.n;
}

std::string Panels::text() const {
  if (steps() == 1) return "whole";
  return fmt::format("{:.0f} steps of {}, with B {}", steps(), size_text(step), b_buffers() == 1 ? "whole" : "cut");
}

Panels plan_panels(const GemmSize& size, double most_values) {
  const std::vector<std::int64_t> heights = part_lengths(size.m);
  const std::vector<std::int64_t> depths = part_lengths(size.k);
  std::optional<Panels> best;
  // B's longest parts come first, and so win a tie.
  for (const std::int64_t n : part_lengths(size.n)) {
    for (const std::int64_t k : depths) {
      for (const std::int64_t m : heights) {
        const Panels panels{size, {m, n, k}};
        if (panels.held_values() <= most_values && (!best || cost_of(panels) < cost_of(*best))) best = panels;
      }
    }
  }
  if (!best) throw UnsupportedInput("the product is too small to cut to that size");
  return *best;
}

}  // namespace sparsemark::detail
