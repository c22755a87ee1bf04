// Calls each of our variants once, for callgrind to count. ci/count-gate.sh builds and runs it.
// It prints each case's name and moved bytes, and leaves a callgrind dump under that name.

#include <fmt/format.h>
#include <malloc.h>
#include <valgrind/callgrind.h>

#include <array>

#include "matrices/spec.hpp"
#include "operations/cg/operation.hpp"
#include "operations/spmm/operation.hpp"
#include "suites/suite.hpp"

namespace sparsemark::detail {
namespace {

// Each is a few times the simulated last cache. Between them they have equal, uneven and very long rows.
constexpr std::array product_matrices{"banded:n=40000,width=3,values=unsymmetric",
                                      "stencil:points=27,n=20,values=unsymmetric", "fem:nodes=2000,values=unsymmetric",
                                      "circuit:n=50000,values=unsymmetric", "rmat:scale=14,degree=16"};
// The last is just large enough to be mirrored.
constexpr std::array solver_matrices{"stencil:points=7,n=30,shift=0.001", "fem:nodes=2000,shift=0.001",
                                     "stencil:points=7,n=43,shift=0.001"};
constexpr std::int64_t vector_length = 100003;
constexpr std::int64_t solver_iterations = 4;

/// Starting the instrumentation empties the simulated caches, so no case depends on the one before it. The first call
/// warms them.
void count(const std::string& name, double moved_bytes, const std::function<void()>& call) {
  CALLGRIND_START_INSTRUMENTATION;
  call();
  CALLGRIND_ZERO_STATS;
  call();
  CALLGRIND_DUMP_STATS_AT(name.c_str());
  CALLGRIND_STOP_INSTRUMENTATION;
  fmt::print("{}\t{:.0f}\n", name, moved_bytes);
}

void count_products(const std::string& spec) {
  const device::Matrix a(load_matrix(spec));
  const device::Vector x(a.cols, 1);
  const device::Vector y(a.rows);
  for (const SpmvVariant<double>& variant : registry().of<SpmvOperation<double>>()) {
    if (variant.peer) continue;
    const auto product = variant.make(a);
    count("spmv/" + variant.name + "/" + spec, product->moved_bytes(),
          [&] { product->apply(1, x.data(), 0, y.data()); });
  }
}

void count_several_vectors(const std::string& spec, int vectors) {
  const device::Matrix a(load_matrix(spec));
  const device::Vector x(a.cols * vectors, 1);
  const device::Vector y(a.rows * vectors);
  for (const Variant<SpmmOperation>& variant : registry().of<SpmmOperation>()) {
    if (variant.peer) continue;
    const auto product = variant.make(a, vectors);
    count(fmt::format("spmm-{}/{}/{}", vectors, variant.name, spec), product->moved_bytes(),
          [&] { product->apply(1, x.data(), 0, y.data()); });
  }
}

void count_solvers(const std::string& spec, const std::string& kernel, Preconditioner preconditioner) {
  const device::Matrix a(load_matrix(spec));
  HostArray<double> uneven(a.rows);  // A constant vector may be an eigenvector, for which CG stops at once.
  for (std::int64_t row = 0; row < a.rows; ++row) uneven[row] = static_cast<double>(1 + row % 7);
  const device::Vector b(uneven);
  for (const CgVariant<double>& variant : registry().of<CgOperation<double>>()) {
    if (variant.peer) continue;
    const device::Vector x(a.rows);
    const auto solver = variant.make(a, preconditioner);
    solver->start(b.data(), x.data(), 0);
    count(fmt::format("{}/{}/{}", kernel, variant.name, spec), solver_iterations * solver->moved_bytes(),
          [&] { solver->iterate(solver_iterations); });
  }
}

void count_vectors() {
  const VectorVariant<double> variant = own_vector_variant<double>();
  const auto calls = variant.make(vector_length);
  const device::Vector x(vector_length, 1);
  const device::Vector y(vector_length, 2);
  const std::string rest = fmt::format("/{}/size:{}", variant.name, vector_length);
  count("dot" + rest, 16.0 * vector_length, [&] { calls->dot(x.data(), y.data()); });
  count("axpy" + rest, 24.0 * vector_length, [&] { calls->axpy(0.5, x.data(), y.data()); });
}

}  // namespace
}  // namespace sparsemark::detail

int main() try {
  using namespace sparsemark::detail;
  // Arrays then start at the same place in a page, whatever was allocated before them.
  mallopt(M_MMAP_THRESHOLD, 4096);
  const device::Session session;
  for (const char* spec : product_matrices) count_products(spec);
  for (const int vectors : {4, 32}) count_several_vectors(product_matrices[1], vectors);
  for (const char* spec : solver_matrices) {
    count_solvers(spec, "cg", sparsemark::Preconditioner::none);
    count_solvers(spec, "cg-jacobi", sparsemark::Preconditioner::jacobi);
  }
  count_vectors();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
