// The automatic solver, and a method and a preconditioner by name, on a program's own Views.

#include <cstdio>

#include "kernels/solver/solver.hpp"

using Space = Kokkos::DefaultExecutionSpace;
using Matrix = sparsemark::CsrMatrix<Space, double>;

bool solve(sparsemark::Solver<Matrix>& solver, int rows) {
  const Kokkos::View<double*> b("b", rows);
  const Kokkos::View<double*> x("x", rows);
  Kokkos::deep_copy(b, 1);
  const sparsemark::CgResult result = solver.solve(Space(), b, x);
  const sparsemark::Attempt& last = solver.attempts().back();
  std::printf("%s with %s %s in %ld iterations, chosen since %s\n", to_string(last.method), last.preconditioner.c_str(),
              to_string(result.status), result.iterations, last.reason.c_str());
  return result.status == sparsemark::CgStatus::converged;
}

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const int n = 1000;
  const int entries = 3 * n - 2;
  const Kokkos::View<int*> offsets("offsets", n + 1);
  const Kokkos::View<int*> columns("columns", entries);
  const Kokkos::View<double*> values("values", entries);
  // Diffusion, with a little convection.
  Kokkos::parallel_for(
      "assemble", entries, KOKKOS_LAMBDA(int j) {
        const int row = (j + 1) / 3;
        columns(j) = j - 2 * row;
        values(j) = columns(j) == row ? 2.01 : columns(j) < row ? -1.01 : -1;
        if (columns(j) == row + 1 || j + 1 == entries) offsets(row + 1) = j + 1;
      });
  const Matrix a{n, n, offsets, columns, values};

  sparsemark::Solver<Matrix> automatic(Space(), a);
  sparsemark::Solver<Matrix> named(Space(), a, sparsemark::Krylov::gmres, sparsemark::Amg(), "amg");
  return solve(automatic, n) && solve(named, n) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
