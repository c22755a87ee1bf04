#pragma once
// For a program that is sparsemark with variants of its own. It links sparsemark::harness; see docs/extending.md.

#include <stdexcept>

#include "cli/commands.hpp"
#include "harness/device/space.hpp"
#include "matrices/errors.hpp"
#include "operations/cg/operation.hpp"
#include "suites/suite.hpp"

namespace sparsemark {

/// The execution space that the harness was built for, and the matrices that it hands to a variant.
using BenchmarkSpace = detail::device::Space;
using BenchmarkMatrix = CsrMatrix<BenchmarkSpace, double>;

/// Thrown by a variant's constructor, it skips that matrix and gives the reason.
using Unsupported = detail::UnsupportedInput;

namespace detail {

template <class Class, class = void>
inline constexpr bool counts_its_bytes = false;
template <class Class>
inline constexpr bool counts_its_bytes<Class, std::void_t<decltype(&Class::moved_bytes)>> = true;

template <class Class>
double moved_bytes_or(const Class& variant, double otherwise) {
  if constexpr (counts_its_bytes<Class>) return static_cast<double>(variant.moved_bytes());
  return otherwise;
}

template <class Plan>
class UsersSpmv : public SpmvOperation<double> {
 public:
  explicit UsersSpmv(const device::Matrix& a) : a_(a), plan_(BenchmarkSpace(), device::views_of(a)) {}

  void apply(double alpha, const double* x, double beta, double* y) override {
    plan_.apply(BenchmarkSpace(), alpha, BenchmarkMatrix::Input(x, a_.cols), beta, BenchmarkMatrix::Output(y, a_.rows));
  }
  double moved_bytes() const override { return moved_bytes_or(plan_, a_.product_bytes()); }

 private:
  const device::Matrix& a_;
  Plan plan_;
};

template <class Solver>
class UsersCg : public CgOperation<double> {
 public:
  UsersCg(const device::Matrix& a, Preconditioner preconditioner)
      : a_(a), preconditioner_(preconditioner), solver_(BenchmarkSpace(), device::views_of(a), preconditioner) {}

  CgResult start(const double* b, double* x, double tolerance) override {
    return solver_.start(BenchmarkSpace(), BenchmarkMatrix::Input(b, a_.rows), BenchmarkMatrix::Output(x, a_.rows),
                         tolerance);
  }
  CgResult iterate(std::int64_t count) override { return solver_.iterate(BenchmarkSpace(), count); }
  double moved_bytes() const override {
    return moved_bytes_or(solver_, product_bytes() + 8.0 * a_.rows * standard(preconditioner_).moved_values);
  }
  double product_bytes() const override { return a_.product_bytes(); }
  std::string plan() const override { return {}; }

 private:
  const device::Matrix& a_;
  Preconditioner preconditioner_;
  Solver solver_;
};

template <class Variant>
void add_variant(std::vector<Variant>& table, const Variant& variant) {
  // The name is a part of each row's, and a slash would cut it in two.
  if (variant.name.empty() || variant.name.find('/') != std::string::npos) {
    throw std::invalid_argument("a variant needs a name without a slash, not `" + variant.name + "`");
  }
  for (const Variant& other : table) {
    if (other.name == variant.name) throw std::invalid_argument("there is already a variant named " + variant.name);
  }
  table.push_back(variant);
}

}  // namespace detail

/// Adds a variant to the `spmv` suite. `Plan` has what Spmv<BenchmarkMatrix> has: a constructor from (space, a) and
/// `apply(space, α, x, β, y)`. Without a `moved_bytes()` of its own, it is taken to move the CSR arrays, x and y once.
template <class Plan>
void add_spmv(const std::string& name, const std::string& summary) {
  detail::add_variant(detail::registry().of<detail::SpmvOperation<double>>(),
                      {name, summary, detail::factory<detail::UsersSpmv<Plan>>});
}

/// Adds a variant to the `cg` and `solve` suites. `Solver` has a constructor from (space, a, preconditioner), and:
/// - `start(space, b, x, tolerance)`, which begins at the given x and reports its true residual;
/// - `iterate(space, count)`, which takes at most so many steps, and reports those since `start` and its residual.
/// Both return a CgResult, whose status is `iteration_limit` while there is more to do. Without a `moved_bytes()` of
/// its own, an iteration is taken to move what the textbook's does on CSR.
template <class Solver>
void add_cg(const std::string& name, const std::string& summary) {
  detail::add_variant(detail::registry().of<detail::CgOperation<double>>(),
                      {name, summary, detail::factory<detail::UsersCg<Solver>>});
}

/// The whole program, to be called last from `main`. It starts and stops Kokkos itself, and starts the program again
/// for each worker, so `main` should do no more than add its variants.
inline int run(int argc, char** argv) { return detail::run_command_line({argv, argv + argc}); }

}  // namespace sparsemark
