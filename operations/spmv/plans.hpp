#pragma once
// For the other files that include Kokkos: the products are compiled in own.cpp alone.

#include "harness/device/space.hpp"
#include "kernels/spmv/any_plan.hpp"

namespace sparsemark::detail {

extern template PlanFor<device::Csr> tuned_plan(const device::Space&, const device::Csr&);
extern template PlanFor<device::WideCsr> tuned_plan(const device::Space&, const device::WideCsr&);
extern template PlanFor<device::WidestCsr<float>> tuned_plan(const device::Space&, const device::WidestCsr<float>&);

}  // namespace sparsemark::detail
