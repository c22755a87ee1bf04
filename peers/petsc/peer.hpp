#pragma once
// PETSc brings about a hundred shared libraries, which no other command should wait for or need. So its adapter is a
// module beside the program, loaded when its first case is set up.

#include "operations/distributed/operation.hpp"

namespace sparsemark::detail {

struct PetscChoice {
  bool sliced = false;  ///< MATSELL instead of MATAIJ
  bool single_reduction = false;
};

/// What the module offers, under the name `sparsemark_petsc`. The ranks must be MPI's.
struct PetscModule {
  std::unique_ptr<DistributedProduct> (*product)(const MatrixPart&, Communicator&, PetscChoice);
  std::unique_ptr<CgOperation<double>> (*cg)(const MatrixPart&, Communicator&, PetscChoice);
};

void offer_petsc_solvers(Registry& registry);

}  // namespace sparsemark::detail
