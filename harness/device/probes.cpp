#include "harness/device/probes.hpp"

#include "harness/device/space.hpp"
#include "kernels/launch/fused_sum.hpp"
#include "kernels/portability/simd.hpp"
#include "kernels/vector/dot.hpp"

namespace sparsemark::detail::device {

using At = Elements<Space, double>;
using Values = At::Values;

/// Twelve registers hide the latency of two FMA pipes and leave AVX2 room for the constants.
constexpr int chains = Values::parts < 12 ? 12 / Values::parts : 1;

void read(const Reduction<Space, double>& reduction, const Vector& a, double* total) {
  sum_elements<1>(Space(), "sparsemark::read", reduction, a.size(), AddElements<Space, double>{a.data()},
                  StoreSums<double>{total});
}

std::function<void()> make_read(const Vector& a, const Vector& total) {
  return [=, reduction = Reduction<Space, double>(Space())] { read(reduction, a, total.data()); };
}

void copy(const Vector& a, const Vector& b) {
  const double* const from = a.data();
  double* const to = b.data();
  for_elements<double>(
      Space(), "sparsemark::copy", a.size(), KOKKOS_LAMBDA(const At& at) { at.store(to, at(from)); });
}

void triad(const Vector& a, const Vector& b, double factor, const Vector& c) {
  const double* const first = a.data();
  const double* const second = b.data();
  double* const to = c.data();
  for_elements<double>(
      Space(), "sparsemark::triad", a.size(),
      KOKKOS_LAMBDA(const At& at) { at.store(to, at(first) + at(second) * factor); });
}

void update(const Vector& a, const Vector& b, double factor) { triad(a, b, factor, a); }

int chain_count() { return chains; }

void iterate_chains(const Vector& a, int steps, double factor, double addend, const Vector& b) {
  const double* const from = a.data();
  double* const to = b.data();
  for_elements<double>(
      Space(), "sparsemark::flops", a.size(), KOKKOS_LAMBDA(const At& at) {
        Values chain[chains];
        SPARSEMARK_UNROLL
        for (int c = 0; c < chains; ++c) chain[c] = at(from) + Values::broadcast(c);
        for (int step = 0; step < steps; ++step) {
          SPARSEMARK_UNROLL
          for (int c = 0; c < chains; ++c) chain[c] = chain[c] * factor + Values::broadcast(addend);
        }
        Values total = Values::broadcast(0);
        SPARSEMARK_UNROLL
        for (int c = 0; c < chains; ++c) total += chain[c];
        at.store(to, total);
      });
}

struct GrowChains {
  const float* from;
  int steps;
  float rate;
  float* to;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item) const {
    const std::int64_t first = item * Simd<float>::size;
    Simd<float> chains[float_chains] = {};
    SPARSEMARK_UNROLL
    for (int c = 0; c < float_chains; ++c) chains[c].add_product(c + 1, load_simd(from + first));
    for (int step = 0; step < steps; ++step) {
      SPARSEMARK_UNROLL
      for (int c = 0; c < float_chains; ++c) chains[c].add_product(rate, chains[c]);
    }
    SPARSEMARK_UNROLL
    for (int c = 1; c < float_chains; ++c) chains[0].add_product(1, chains[c]);
    store_simd(to + first, chains[0]);
  }
};

void grow_float_chains(const float* from, std::int64_t count, int steps, float rate, float* to) {
  for_each(Space(), "sparsemark::float_flops", even_split(Space(), count / Simd<float>::size),
           GrowChains{from, steps, rate, to});
}

}  // namespace sparsemark::detail::device
