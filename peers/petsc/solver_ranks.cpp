// The program whose ranks solve a system with PETSc. solvers.cpp starts it, as
//   sparsemark-petsc FOLDER ROWS BLOCK_SIZE DEFINITE TOLERANCE PROCESSOR...
// Each rank reads its rows from the folder. It then sleeps on a pipe there, and solves once for each string of options.

#include <fcntl.h>
#include <petscksp.h>
#include <poll.h>
#include <sched.h>
#include <unistd.h>
#include <algorithm>
#include <climits>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "peers/petsc/check.hpp"

namespace sparsemark::detail {
namespace {

template <class Stored, class T = Stored>
std::vector<T> read_part(const std::string& path, std::int64_t first, std::int64_t last) {
  std::vector<Stored> values(last - first);
  std::ifstream file(path, std::ios::binary);
  file.seekg(first * static_cast<std::int64_t>(sizeof(Stored)));
  file.read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(values.size() * sizeof(Stored)));
  if (!file) throw std::runtime_error("cannot read " + path);
  return {values.begin(), values.end()};
}

class System {
 public:
  System(const std::string& folder, std::int64_t rows, int block_size, bool definite, int rank, int ranks) {
    first_ = rows / block_size * rank / ranks * block_size;
    const std::int64_t last = rows / block_size * (rank + 1) / ranks * block_size;
    auto offsets = read_part<std::int64_t>(folder + "/offsets", first_, last + 1);
    const auto columns = read_part<std::int32_t, PetscInt>(folder + "/columns", offsets.front(), offsets.back());
    const auto values = read_part<double>(folder + "/values", offsets.front(), offsets.back());
    std::vector<PetscInt> own_offsets(offsets.size());
    std::transform(offsets.begin(), offsets.end(), own_offsets.begin(),
                   [&](std::int64_t offset) { return offset - offsets[0]; });
    own_rows_ = static_cast<PetscInt>(last - first_);
    check(MatCreate(PETSC_COMM_WORLD, &a_));
    check(MatSetSizes(a_, own_rows_, own_rows_, PETSC_DETERMINE, PETSC_DETERMINE));
    check(MatSetBlockSize(a_, block_size));
    check(MatSetType(a_, MATAIJ));
    check(MatSeqAIJSetPreallocationCSR(a_, own_offsets.data(), columns.data(), values.data()));
    check(MatMPIAIJSetPreallocationCSR(a_, own_offsets.data(), columns.data(), values.data()));
    if (definite) check(MatSetOption(a_, MAT_SPD, PETSC_TRUE));
    check(MatCreateVecs(a_, &x_, &b_));
    check(VecDuplicate(b_, &r_));
    const auto b = read_part<double>(folder + "/b", first_, last);
    double* own_b = nullptr;
    check(VecGetArray(b_, &own_b));
    std::copy(b.begin(), b.end(), own_b);
    check(VecRestoreArray(b_, &own_b));
    check(VecNorm(b_, NORM_2, &b_norm_));
  }

  /// The reply: whether it converged, the iterations, the true residual, the seconds of the set-up and of the solve,
  /// and then the seconds and the residual of each iteration.
  std::string solve(const std::string& options, double tolerance) {
    KSP ksp = nullptr;
    history_.str("");
    check(PetscOptionsClear(nullptr));
    check(PetscOptionsInsertString(nullptr, options.c_str()));
    check(VecSet(x_, 0));
    MPI_Barrier(PETSC_COMM_WORLD);
    start_ = MPI_Wtime();
    check(KSPCreate(PETSC_COMM_WORLD, &ksp));
    check(KSPSetOperators(ksp, a_, a_));
    check(KSPSetTolerances(ksp, tolerance, 0, PETSC_DEFAULT, 1000));
    check(KSPSetFromOptions(ksp));
    check(KSPMonitorSet(ksp, note, this, nullptr));
    check(KSPSetUp(ksp));
    const double setup = MPI_Wtime() - start_;
    // As ours do, it starts again if its recurrence has drifted from the true residual.
    PetscInt iterations = 0;
    double residual = 1;
    KSPConvergedReason reason = KSP_CONVERGED_RTOL;
    for (int run = 0; run < 3 && reason > 0 && residual > tolerance; ++run) {
      PetscInt own = 0;
      check(KSPSetInitialGuessNonzero(ksp, run > 0 ? PETSC_TRUE : PETSC_FALSE));
      check(KSPSolve(ksp, b_, x_));
      check(KSPGetConvergedReason(ksp, &reason));
      check(KSPGetIterationNumber(ksp, &own));
      iterations += own;
      check(MatResidual(a_, b_, x_, r_));
      check(VecNorm(r_, NORM_2, &residual));
      residual = residual == 0 ? 0 : std::min(1e300, residual / b_norm_);
    }
    std::ostringstream reply;
    reply << (residual <= tolerance) << ' ' << iterations << ' ' << residual << ' ' << setup << ' '
          << MPI_Wtime() - start_ - setup << history_.str();
    check(KSPDestroy(&ksp));
    return reply.str();
  }

  void write_x(int file) const {
    const double* x = nullptr;
    check(VecGetArrayRead(x_, &x));
    const auto bytes = static_cast<ssize_t>(own_rows_ * sizeof(double));
    if (pwrite(file, x, bytes, first_ * 8) != bytes) throw std::runtime_error("cannot write the solution");
    check(VecRestoreArrayRead(x_, &x));
  }

 private:
  static PetscErrorCode note(KSP /*ksp*/, PetscInt /*iteration*/, PetscReal norm, void* self) {
    auto& system = *static_cast<System*>(self);
    system.history_ << ' ' << MPI_Wtime() - system.start_ << ' ' << norm / system.b_norm_;
    return PetscErrorCode{};
  }

  std::int64_t first_;
  PetscInt own_rows_;
  Mat a_ = nullptr;
  Vec b_ = nullptr;
  Vec x_ = nullptr;
  Vec r_ = nullptr;
  double b_norm_ = 0;
  double start_ = 0;
  std::ostringstream history_;
};

void say(const std::string& reply) {
  std::printf("sparsemark: %s\n", reply.c_str());
  std::fflush(stdout);
}

/// Makes SIGIO end the rank if the pipe has closed. The signal also follows a write, at times after its order was read.
void end_on_hang_up(int orders) {
  static int watched = -1;
  watched = orders;
  fcntl(orders, F_SETOWN, getpid());
  std::signal(SIGIO, [](int) {
    if (pollfd pipe{watched, 0, 0}; poll(&pipe, 1, 0) > 0) _exit(1);
  });
}

void serve(const std::vector<std::string>& arguments) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(PETSC_COMM_WORLD, &rank);
  MPI_Comm_size(PETSC_COMM_WORLD, &ranks);
  if (arguments.size() != std::size_t{6} + ranks) throw std::runtime_error("mpiexec is not that of PETSc's MPI");
  cpu_set_t processor;
  CPU_ZERO(&processor);
  CPU_SET(std::stoi(arguments[6 + rank]), &processor);
  sched_setaffinity(0, sizeof processor, &processor);

  const std::string& folder = arguments[1];
  System system(folder, std::stoll(arguments[2]), std::stoi(arguments[3]), arguments[4] == "true", rank, ranks);
  const int orders = open((folder + "/orders-" + std::to_string(rank)).c_str(), O_RDONLY);
  end_on_hang_up(orders);
  const int solution = open((folder + "/x").c_str(), O_WRONLY);
  std::string reply = "ready";
  for (;; system.write_x(solution)) {
    MPI_Barrier(PETSC_COMM_WORLD);
    if (rank == 0) say(reply);
    char options[PIPE_BUF + 1] = {};  // So much arrives whole.
    if (read(orders, options, PIPE_BUF) <= 0) return;
    fcntl(orders, F_SETFL, O_ASYNC);  // If the pipe closes during the solve, SIGIO ends the rank.
    reply = system.solve(options, std::stod(arguments[5]));
    fcntl(orders, F_SETFL, 0);
  }
}

}  // namespace
}  // namespace sparsemark::detail

int main(int argc, char** argv) {
  try {
    sparsemark::detail::check(PetscInitializeNoArguments());
    sparsemark::detail::check(PetscPushErrorHandler(PetscReturnErrorHandler, nullptr));
    sparsemark::detail::serve({argv, argv + argc});
    return PetscFinalize();
  } catch (const std::exception& error) {
    sparsemark::detail::say(std::string("error: ") + error.what());
    return MPI_Abort(MPI_COMM_WORLD, 1);
  }
}
