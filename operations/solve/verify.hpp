#pragma once

#include <utility>

#include "kernels/distributed/communicator.hpp"
#include "matrices/host_matrix.hpp"

namespace sparsemark::detail {

/// The magnitude of a row's diagonal entry, if it has one and that is wanted, and otherwise of its largest entry; or 1.
double row_scale(const HostMatrix& a, std::int64_t row, std::int64_t first_row, bool by_diagonal);

/// ‖r‖ / ‖b‖ and ‖D⁻¹r‖ / ‖D⁻¹b‖ for those scales, in long double, which neither shares a fault with the kernels nor
/// underflows with them. Each rank gives its own rows of A and b, and as much of x as they read.
std::pair<double, double> true_residuals(Communicator& ranks, const HostMatrix& a, std::int64_t first_row,
                                         bool by_diagonal, const HostArray<double>& b, const HostArray<double>& x);

}  // namespace sparsemark::detail
