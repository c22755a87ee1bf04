#pragma once
// The tuned plans are compiled in test_spmv.cpp alone.

#include "kernels/spmv/any_plan.hpp"
#include "tests/kernels/on_device.hpp"

namespace sparsemark::detail {

extern template PlanFor<CsrMatrix<test::Space, double>> tuned_plan(const test::Space&,
                                                                   const CsrMatrix<test::Space, double>&);
extern template PlanFor<CsrMatrix<test::Space, float>> tuned_plan(const test::Space&,
                                                                  const CsrMatrix<test::Space, float>&);
extern template PlanFor<test::Wide> tuned_plan(const test::Space&, const test::Wide&);

}  // namespace sparsemark::detail
