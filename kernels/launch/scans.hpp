#pragma once

#include <string>

#include "kernels/launch/for_each.hpp"

namespace sparsemark::detail {

/// `result[i]` is the sum of `amount(j)` over j < i, for i from 0 to `count`.
template <class Total = std::int64_t, class Space, class Amount>
static Array<Space, Total> running_total(const Space& space, const std::string& label, std::int64_t count,
                                         const Amount& amount) {
  auto totals = allocate<Space, Total>(label, count + 1);
  Kokkos::parallel_scan(
      "sparsemark::" + label, Range<Space>(space, 0, count + 1),
      KOKKOS_LAMBDA(std::int64_t i, std::int64_t & total, bool is_final) {
        if (is_final) totals(i) = static_cast<Total>(total);
        if (i < count) total += amount(i);
      });
  return totals;
}

/// The sum of `amount(i)` for i below `count`, on the host.
template <class Space, class Amount>
static double sum_of(const Space& space, const std::string& label, std::int64_t count, const Amount& amount) {
  double total = 0;
  Kokkos::parallel_reduce(
      "sparsemark::" + label, Range<Space>(space, 0, count),
      KOKKOS_LAMBDA(std::int64_t i, double& sum) { sum += amount(i); }, total);
  return total;
}

/// Where each of `teams` equal shares of the work begins. `work_before(i)` ascends, for i from 0 to `items`.
template <class Space, class Work>
static Array<Space, std::int64_t> equal_shares(const Space& space, int teams, std::int64_t items,
                                               const Work& work_before) {
  auto bounds = allocate<Space, std::int64_t>("shares", teams + 1);
  Kokkos::parallel_for(
      "sparsemark::equal_shares", Range<Space>(space, 0, teams + 1), KOKKOS_LAMBDA(std::int64_t t) {
        const std::int64_t all = work_before(items);
        const std::int64_t share = all / teams * t + all % teams * t / teams;
        bounds(t) = t == teams ? items : first_where(0, items, [&](std::int64_t i) { return work_before(i) >= share; });
      });
  return bounds;
}

/// Each i below `count` for which `holds(i)`, in order.
template <class Space, class Predicate>
static Array<Space, std::int64_t> places_where(const Space& space, const std::string& label, std::int64_t count,
                                               const Predicate& holds) {
  const auto before = running_total(space, label, count, holds);
  auto places = allocate<Space, std::int64_t>(label, read_element(space, before, count));
  for_each(
      space, "sparsemark::" + label, even_split(space, count), KOKKOS_LAMBDA(std::int64_t i) {
        if (before(i + 1) > before(i)) places(before(i)) = i;
      });
  space.fence();
  return places;
}

}  // namespace sparsemark::detail
