#include <petscksp.h>

#include <limits>
#include <stdexcept>

#include "kernels/distributed/mpi_communicator.hpp"
#include "matrices/errors.hpp"
#include "peers/petsc/check.hpp"
#include "peers/petsc/peer.hpp"

namespace sparsemark::detail {
namespace {

/// Each rank starts PETSc for itself, since only some take part in a case. It runs until the process ends.
MPI_Comm started_on(Communicator& ranks) {
  if (PetscInitializeCalled == PETSC_FALSE) {
    PETSC_COMM_WORLD = MPI_COMM_SELF;
    check(PetscOptionsSetValue(nullptr, "-no_signal_handler", nullptr));
    check(PetscInitializeNoArguments());
    check(PetscPushErrorHandler(PetscReturnErrorHandler, nullptr));
  }
  return static_cast<MpiCommunicator&>(ranks).handle();
}

/// Destroying an object may wait for the other ranks, so after an error it is left.
template <class Handle, PetscErrorCode (*Destroy)(Handle*)>
struct Owned {
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    if (std::uncaught_exceptions() == 0) Destroy(&handle);
  }

  Handle handle = nullptr;
};

/// The matrix, and two vectors that are laid over the caller's arrays, so that nothing is copied.
class Operands {
 public:
  Operands(const MatrixPart& part, Communicator& ranks, PetscChoice choice) : ranks_(started_on(ranks)) {
    const HostMatrix& own = part.own;
    if (ranks.largest(own.entries()) > std::numeric_limits<PetscInt>::max()) {
      throw UnsupportedInput("a rank has more entries than this PETSc's integers can count");
    }
    const std::vector<PetscInt> offsets(own.offsets.begin(), own.offsets.end());
    const std::vector<PetscInt> columns(own.columns.begin(), own.columns.end());
    check(MatCreate(ranks_, &a_.handle));
    check(MatSetSizes(a(), own.rows, own.rows, own.cols, own.cols));
    if (choice.sliced) {
      assemble_sliced(part, columns);
    } else {
      check(MatSetType(a(), MATAIJ));
      // Of these two, the one for the other number of ranks does nothing.
      check(MatSeqAIJSetPreallocationCSR(a(), offsets.data(), columns.data(), own.values.data()));
      check(MatMPIAIJSetPreallocationCSR(a(), offsets.data(), columns.data(), own.values.data()));
    }
    for (Vec* vector : {&in_.handle, &out_.handle}) {
      check(ranks.count() == 1 ? VecCreateSeqWithArray(ranks_, 1, own.rows, nullptr, vector)
                               : VecCreateMPIWithArray(ranks_, 1, own.rows, own.cols, nullptr, vector));
    }
    bytes_ = (8.0 + sizeof(PetscInt)) * own.entries() + (sizeof(PetscInt) + 16.0) * own.rows;
  }

  template <class Call>
  void with(const double* in, double* out, const Call& call) const {
    check(VecPlaceArray(in_.handle, in));
    check(VecPlaceArray(out_.handle, out));
    check(call(in_.handle, out_.handle));
    check(VecResetArray(in_.handle));
    check(VecResetArray(out_.handle));
  }

  MPI_Comm ranks() const { return ranks_; }
  Mat a() const { return a_.handle; }
  /// CSR, x and y. PETSc does not say what its halo and its padding add.
  double bytes() const { return bytes_; }

 private:
  /// Row by row: in PETSc 3.22, a matrix converted from AIJ gives wrong products on several ranks.
  void assemble_sliced(const MatrixPart& part, const std::vector<PetscInt>& columns) const {
    const HostMatrix& own = part.own;
    std::vector<PetscInt> inside(own.rows);
    std::vector<PetscInt> outside(own.rows);
    for (std::int64_t i = 0; i < own.rows; ++i) {
      for (auto k = own.offsets[i]; k < own.offsets[i + 1]; ++k) {
        ++(columns[k] >= part.first && columns[k] < part.first + own.rows ? inside : outside)[i];
      }
    }
    check(MatSetType(a(), MATSELL));
    check(MatSeqSELLSetPreallocation(a(), 0, inside.data()));
    check(MatMPISELLSetPreallocation(a(), 0, inside.data(), 0, outside.data()));
    for (std::int64_t i = 0; i < own.rows; ++i) {
      const auto row = static_cast<PetscInt>(part.first + i);
      const auto k = own.offsets[i];
      check(
          MatSetValues(a(), 1, &row, inside[i] + outside[i], columns.data() + k, own.values.data() + k, INSERT_VALUES));
    }
    check(MatAssemblyBegin(a(), MAT_FINAL_ASSEMBLY));
    check(MatAssemblyEnd(a(), MAT_FINAL_ASSEMBLY));
  }

  MPI_Comm ranks_;
  Owned<Mat, MatDestroy> a_;
  Owned<Vec, VecDestroy> in_;
  Owned<Vec, VecDestroy> out_;
  double bytes_ = 0;
};

class PetscProduct : public DistributedProduct {
 public:
  PetscProduct(const MatrixPart& part, Communicator& ranks, PetscChoice choice) : operands_(part, ranks, choice) {}

  void multiply(const double* x, double* y) override {
    operands_.with(x, y, [&](Vec in, Vec out) { return MatMult(operands_.a(), in, out); });
  }
  double moved_bytes() const override { return operands_.bytes(); }
  std::string plan() const override { return {}; }

 private:
  Operands operands_;
};

/// Without a preconditioner the natural norm is ‖r‖₂, and costs no sum of its own.
class PetscCg : public CgOperation<double> {
 public:
  PetscCg(const MatrixPart& part, Communicator& ranks, PetscChoice choice)
      : operands_(part, ranks, choice), vector_bytes_(8.0 * (choice.single_reduction ? 17 : 15) * part.own.rows) {
    check(KSPCreate(operands_.ranks(), &ksp_.handle));
    PC preconditioner = nullptr;
    check(KSPSetOperators(ksp_.handle, operands_.a(), operands_.a()));
    check(KSPSetType(ksp_.handle, KSPCG));
    check(KSPGetPC(ksp_.handle, &preconditioner));
    check(PCSetType(preconditioner, PCNONE));
    check(KSPSetNormType(ksp_.handle, KSP_NORM_NATURAL));
    check(KSPCGUseSingleReduction(ksp_.handle, choice.single_reduction ? PETSC_TRUE : PETSC_FALSE));
    check(KSPSetConvergenceTest(ksp_.handle, KSPConvergedSkip, nullptr, nullptr));
    check(KSPSetUp(ksp_.handle));
  }

  /// KSPSolve cannot be cut in two, so its own start from zero falls to `iterate`.
  CgResult start(const double* b, double* x, double /*tolerance*/) override {
    b_ = b;
    x_ = x;
    operands_.with(b, x, [&](Vec in, Vec /*out*/) { return VecNorm(in, NORM_2, &b_norm_); });
    return {CgStatus::iteration_limit, 0, 1};
  }

  CgResult iterate(std::int64_t count) override {
    check(KSPSetTolerances(ksp_.handle, 0, 0, PETSC_DEFAULT, static_cast<PetscInt>(count)));
    operands_.with(b_, x_, [&](Vec in, Vec out) { return KSPSolve(ksp_.handle, in, out); });
    PetscInt iterations = 0;
    PetscReal norm = 0;
    check(KSPGetIterationNumber(ksp_.handle, &iterations));
    check(KSPGetResidualNorm(ksp_.handle, &norm));
    return {CgStatus::iteration_limit, iterations, norm / b_norm_};
  }

  double moved_bytes() const override { return product_bytes() + vector_bytes_; }
  double product_bytes() const override { return operands_.bytes(); }
  std::string plan() const override { return {}; }

 private:
  Operands operands_;
  double vector_bytes_;
  Owned<KSP, KSPDestroy> ksp_;
  const double* b_ = nullptr;
  double* x_ = nullptr;
  double b_norm_ = 0;
};

template <class Interface, class Class>
std::unique_ptr<Interface> make(const MatrixPart& part, Communicator& ranks, PetscChoice choice) {
  return std::make_unique<Class>(part, ranks, choice);
}

}  // namespace

extern "C" const PetscModule sparsemark_petsc{make<DistributedProduct, PetscProduct>,
                                              make<CgOperation<double>, PetscCg>};

}  // namespace sparsemark::detail
