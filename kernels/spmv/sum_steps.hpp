#pragma once

#include "kernels/portability/pack.hpp"

namespace sparsemark::detail {

/// Σ entry(k)·x_at(place(k)) for k from 0 to `steps`: the inner loop of a product.
/// A GPU thread stalls at the first use of a load, so it starts a batch of entries and places, then the batch's reads
/// of x, and only then multiplies. Written as one expression, it would wait for memory twice in every step.
template <class Space, class Entry, class Place, class ReadX>
KOKKOS_FORCEINLINE_FUNCTION auto sum_steps(int steps, const Entry& entry, const Place& place, const ReadX& x_at) {
  using Values = decltype(entry(0));
  constexpr int batch = Shape<Space>::steps_in_flight;
  Values sum = Values::broadcast(0);
  SPARSEMARK_ROLLED
  for (int first = 0; first < steps; first += batch) {
    decltype(place(0)) places[batch] = {};
    Values entries[batch] = {};
    Values x[batch] = {};
    SPARSEMARK_UNROLL
    for (int k = 0; k < batch; ++k) {
      if (k == 0 || first + k < steps) places[k] = place(first + k);
    }
    SPARSEMARK_UNROLL
    for (int k = 0; k < batch; ++k) {
      if (k == 0 || first + k < steps) entries[k] = entry(first + k);
    }
    SPARSEMARK_UNROLL
    for (int k = 0; k < batch; ++k) {
      if (k == 0 || first + k < steps) x[k] = x_at(places[k]);
    }
    SPARSEMARK_UNROLL
    for (int k = 0; k < batch; ++k) sum += entries[k] * x[k];
  }
  return sum;
}

/// The same for values and columns that lie `stride` apart from step to step.
template <class Space, class Values, class Scalar, class Index>
KOKKOS_FORCEINLINE_FUNCTION Values sum_gathered(int steps, int stride, const Scalar* values, const Index* columns,
                                                const Scalar* x) {
  return sum_steps<Space>(
      steps, [=](std::int64_t k) { return Values::stream(values + k * stride); },
      [=](std::int64_t k) { return Values::fetch(columns + k * stride); },
      [=](const typename Values::template Indices<Index>& indices) { return Values::gather(x, indices); });
}

}  // namespace sparsemark::detail
