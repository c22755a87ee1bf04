#pragma once

#include "harness/distributed_variants.hpp"

namespace sparsemark::detail {

/// Ours, then PETSc's. A program may add to these before it runs a command.
DistributedVariants& distributed_variants();

std::unique_ptr<DistributedProduct> make_distributed_product(const MatrixPart& part, Communicator& ranks);
std::unique_ptr<CgSolver> make_distributed_cg(const MatrixPart& part, Communicator& ranks, bool single_reduction);
std::unique_ptr<SystemSolver> make_system_solver(const MatrixPart& part, Communicator& ranks,
                                                 Preconditioner preconditioner);

}  // namespace sparsemark::detail
