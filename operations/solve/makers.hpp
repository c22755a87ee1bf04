#pragma once
// For the other files that include Kokkos: the preconditioners are compiled in own.cpp alone.

#include "harness/results/fields.hpp"
#include "kernels/preconditioners/preconditioner.hpp"

namespace sparsemark::detail {

/// Each of `preconditioner_names()`, for the matrices of harness/device/space.hpp.
template <class Csr>
Named<MakePreconditioner<Csr>> preconditioner_makers();

}  // namespace sparsemark::detail
