#include "harness/verify_cg.hpp"
#include "kernels/cg/textbook_iteration.hpp"
#include "matrices/describe.hpp"
#include "matrices/errors.hpp"
#include "suites/inputs.hpp"
#include "suites/suites.hpp"
#include "suites/variants.hpp"

namespace sparsemark::detail {
namespace {

HostMatrix fit_for_cg(HostMatrix matrix) {
  const std::string objection = matrix.rows == 0 ? "it has no rows" : why_not_positive_definite(matrix);
  if (!objection.empty()) throw UnsupportedInput("CG needs a symmetric positive definite matrix, but " + objection);
  return matrix;
}

struct Input {
  Input(HostMatrix matrix, std::int64_t iterations)
      : host(fit_for_cg(std::move(matrix))),
        plain(system, Preconditioner::none, iterations),
        jacobi(system, Preconditioner::jacobi, iterations) {}

  HostMatrix host;
  KnownSystem system{host};
  CgReference plain;
  CgReference jacobi;
  device::Matrix a{host};
  device::Vector b{system.b};
  device::Vector x{host.rows};
};

Prepared prepare(const CgVariant& variant, Preconditioner preconditioner, const Input& in) {
  const bool jacobi = preconditioner == Preconditioner::jacobi;
  const CgReference& reference = jacobi ? in.jacobi : in.plain;
  const std::shared_ptr<CgSolver> solver = variant.make(in.a, preconditioner);
  const auto reset = [solver, &in] {
    in.x.fill(0);
    solver->start(in.b.data(), in.x.data(), 0);
  };
  const auto run = [solver, &reference] { return solver->iterate(reference.iterations()); };
  const auto verify = [reset, run, &reference, &in] {
    reset();
    const CgResult reported = run();
    return reference.check(reported, in.x.download());
  };

  const double vector_bytes = 8.0 * in.a.rows;
  // Flops: the product, two dots and three updates; Jacobi adds a scaling and a dot. The working set: the product's,
  // which has p and Ap, then x, r and the diagonal.
  const Work work{2.0 * in.a.entries + (jacobi ? 13.0 : 10.0) * in.a.rows,
                  in.a.product_bytes() + textbook_values_per_row(preconditioner) * vector_bytes, solver->moved_bytes(),
                  solver->product_bytes() + (jacobi ? 3 : 2) * vector_bytes};
  return {work, run, verify, solver->plan(), reset, reference.iterations()};
}

/// A quick run on a CPU has time for one stencil and one mesh.
std::vector<std::string> default_matrices(const Settings& settings) {
  if (settings.full()) return {"set:regular-large"};
  if (device::is_gpu()) return {"set:regular"};
  return {"stencil:points=7,n=140,shift=0.001", "fem:nodes=150000,shift=0.001"};
}

}  // namespace

std::vector<Group> cg_groups(const Settings& settings) {
  // A GPU needs a longer run for the wait at its end not to count.
  const std::int64_t iterations = device::is_gpu() ? 24 : settings.full() ? 10 : 4;
  std::vector<Group> groups;
  for (const auto& spec : matrices_of(settings, default_matrices(settings), SetValues::positive_definite)) {
    auto [group, input] = matrix_group<Input>("cg", spec, iterations);
    for (const Preconditioner preconditioner : {Preconditioner::none, Preconditioner::jacobi}) {
      for (const CgVariant& variant : cg_variants()) {
        group.cases.push_back(
            {preconditioner == Preconditioner::jacobi ? "cg-jacobi" : "cg", variant.name, variant.peer,
             [variant, preconditioner, in = input] { return prepare(variant, preconditioner, **in); }});
      }
    }
    groups.push_back(std::move(group));
  }
  return groups;
}

}  // namespace sparsemark::detail
