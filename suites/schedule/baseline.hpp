#pragma once

#include "kernels/spmv/host/row_sum.hpp"

namespace sparsemark::detail {

// y = Ax on one thread.
void serial_unoptimised(const HostCsr& a, const double* x, double* y);
void serial_scalar(const HostCsr& a, const double* x, double* y);
void serial_vectorised(const HostCsr& a, const double* x, double* y);

}  // namespace sparsemark::detail
