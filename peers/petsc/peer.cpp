#include "peers/petsc/peer.hpp"

#include <dlfcn.h>

#include <filesystem>

#include "harness/ranks/job.hpp"
#include "matrices/errors.hpp"
#include "matrices/support/parallel.hpp"

namespace sparsemark::detail {
namespace {

const PetscModule& loaded() {
  if (!ranks::started()) throw UnsupportedInput("PETSc needs MPI, which starts only under a launcher such as mpirun");
  if (thread_count() > 1) throw UnsupportedInput("PETSc uses one core a rank, so it runs only with one thread a rank");
  const auto path = std::filesystem::read_symlink("/proc/self/exe").replace_filename("libsparsemark_petsc.so");
  void* const library = dlopen(path.c_str(), RTLD_NOW);
  const void* const module = library == nullptr ? nullptr : dlsym(library, "sparsemark_petsc");
  if (module == nullptr) throw UnsupportedInput(std::string("PETSc cannot be loaded: ") + dlerror());
  return *static_cast<const PetscModule*>(module);
}

void offer(Registry& registry) {
  const auto product = [](PetscChoice choice) {
    return [=](const MatrixPart& part, Communicator& ranks) { return loaded().product(part, ranks, choice); };
  };
  const auto cg = [](PetscChoice choice) {
    return [=](const MatrixPart& part, Communicator& ranks) { return loaded().cg(part, ranks, choice); };
  };
  registry.add<DistributedProduct>({"petsc-aij", "MatMult on MATAIJ", product({})});
  registry.add<DistributedProduct>({"petsc-sell", "MatMult on MATSELL", product({true})});
  registry.add<DistributedCg>({"petsc-aij", "KSPCG on MATAIJ", cg({})});
  registry.add<DistributedCg>({"petsc-sell", "KSPCG on MATSELL", cg({true})});
  registry.add<DistributedCg>(
      {"petsc-single-reduction", "KSPCG on MATAIJ, with one sum across the ranks", cg({false, true})});
}

}  // namespace

Provider petsc_peer() {
  return {{offer, offer_petsc_solvers}, "petsc", [] { return SPARSEMARK_PETSC_VERSION; }};
}

}  // namespace sparsemark::detail
