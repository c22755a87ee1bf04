#include "cli/solving.hpp"

#include <fmt/format.h>

#include <cmath>
#include <filesystem>

#include "harness/ranks.hpp"
#include "harness/ranks/job.hpp"
#include "harness/ranks/placement.hpp"
#include "harness/timing.hpp"
#include "harness/verify_solve.hpp"
#include "matrices/errors.hpp"
#include "matrices/support/rows.hpp"
#include "matrices/vector_file.hpp"

namespace sparsemark::detail {
namespace {

double diagonal(const OwnRows& rows, std::int64_t i) { return *find_entry(rows.a, i, rows.first + i); }

/// The largest of `size(i)` over all ranks, or 0.
template <class Size>
double largest(std::int64_t count, const Size& size) {
  double most = 0;
  for (std::int64_t i = 0; i < count; ++i) most = std::max(most, size(i));
  return ranks::max(most);
}

/// Exact, unless a value leaves the range of double.
void multiply_by_two_to(int exponent, HostArray<double>& values) {
  if (exponent == 0) return;
  for_each_index(values.size(), [&](std::int64_t i) { values[i] = std::ldexp(values[i], exponent); });
}

/// Brings values of an extreme magnitude near 1, and returns the power of two that it took out.
int moderate(HostArray<double>& values, double magnitude) {
  const int exponent = magnitude > 0 && std::abs(std::ilogb(magnitude)) > 256 ? std::ilogb(magnitude) : 0;
  multiply_by_two_to(-exponent, values);
  return exponent;
}

/// Midway between the extremes of the diagonal, on a scale of powers.
double magnitude_of_matrix(const OwnRows& rows) {
  const double greatest = largest(rows.a.rows, [&](std::int64_t i) { return std::sqrt(diagonal(rows, i)); });
  return greatest / largest(rows.a.rows, [&](std::int64_t i) { return 1 / std::sqrt(diagonal(rows, i)); });
}

/// Whether A·1 is nothing but the rounding of the entries.
bool rows_sum_to_zero(const OwnRows& rows, const HostArray<double>& sums) {
  return ranks::sum(rows.a.rows) > 0 &&
         largest(rows.a.rows, [&](std::int64_t i) { return std::abs(sums[i]) / diagonal(rows, i); }) < 1e-13;
}

/// ‖r‖ / ‖b‖ and ‖D⁻¹r‖ / ‖D⁻¹b‖ in long double, which neither shares a fault with the kernels nor underflows with
/// them.
std::pair<double, double> true_residuals(const OwnRows& rows, const HostArray<double>& b, const HostArray<double>& x) {
  using Sums = std::array<long double, 4>;
  const HostMatrix& a = rows.a;
  const HostArray<double> whole = rows.whole(x);
  const auto blocks = map_blocks(a.rows, [&](std::int64_t begin, std::int64_t end) {
    Sums sums{};
    for (std::int64_t i = begin; i < end; ++i) {
      long double r = b[i];
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k)
        r -= static_cast<long double>(a.values[k]) * whole[a.columns[k]];
      const long double d = diagonal(rows, i);
      const Sums terms{r, b[i], r / d, b[i] / d};
      for (std::size_t s = 0; s < sums.size(); ++s) sums[s] += terms[s] * terms[s];
    }
    return sums;
  });
  const auto total = [&](int which) {
    long double sum = 0;
    for (const Sums& block : blocks) sum += block[which];
    return ranks::world().total(sum);
  };
  const auto ratio = [&](int first) {
    const long double rr = total(first);
    const long double bb = total(first + 1);
    return static_cast<double>(std::sqrt(bb == 0 ? rr : rr / bb));
  };
  return {ratio(0), ratio(2)};
}

/// The host has the last word.
void check_on_host(const SolveOptions& options, const OwnRows& rows, const HostArray<double>& b, int x_exponent,
                   Outcome& outcome) {
  // It judges x as the user gets it, less whatever doubles could not hold.
  const HostArray<double> found = outcome.x;
  multiply_by_two_to(x_exponent, outcome.x);
  HostArray<double> kept = outcome.x;
  multiply_by_two_to(-x_exponent, kept);
  CgResult& result = outcome.result;
  std::tie(result.relative_residual, outcome.equilibrated_residual) = true_residuals(rows, b, kept);

  const double tolerance = options.cg.tolerance;
  const bool met =
      meets_tolerance(result.relative_residual, tolerance) &&
      (options.cg.criterion != Criterion::safe || meets_tolerance(outcome.equilibrated_residual, tolerance));
  if (met || result.status != CgStatus::converged) return;
  const bool out_of_range = ranks::max(kept == found ? 0 : 1) > 0;
  result.status = out_of_range ? CgStatus::breakdown : CgStatus::stagnated;
  if (out_of_range) outcome.notes.emplace_back("the solution lies outside the range of double precision");
}

}  // namespace

HostArray<double> given_right_hand_side(const SolveOptions& options, std::int64_t rows) {
  const bool bundled = options.rhs == "archive" && !std::filesystem::exists(options.rhs);
  std::optional<HostArray<double>> found = bundled ? bundled_right_hand_side(options.spec) : read_vector(options.rhs);
  if (!found) throw InputError(options.spec + ": no right-hand side of one column comes with this matrix");
  if (found->size() != static_cast<std::size_t>(rows)) {
    throw InputError(fmt::format("{}: has {} numbers, but the matrix has {} rows", options.rhs, found->size(), rows));
  }
  return std::move(*found);
}

Outcome solve_rows(const SolveOptions& options, OwnRows rows, const MakeSolver& make_solver) {
  Outcome outcome;
  const int a_exponent = moderate(rows.a.values, magnitude_of_matrix(rows));
  HostArray<double> b = rows.b ? std::move(*rows.b) : host_product(rows.a, rows.whole(ones(rows.a.rows)));
  const bool null_ones = !rows.b && rows_sum_to_zero(rows, b);
  if (null_ones) {
    std::fill(b.begin(), b.end(), 0);
    outcome.notes.emplace_back(
        "the rows sum to zero, so the matrix is singular and b = A·1 is zero; name a b with --rhs");
  }
  const int b_exponent = moderate(b, largest(rows.a.rows, [&](std::int64_t i) { return std::abs(b[i]); }));

  {
    const device::Session session;
    const device::Vector device_b(b);
    const device::Vector x(rows.a.rows);
    const auto solver = make_solver(options.preconditioner == "jacobi" ? Preconditioner::jacobi : Preconditioner::none,
                                    outcome.setup_seconds);
    outcome.solve_seconds =
        slowest_seconds([&] { outcome.result = solver->solve(device_b.data(), x.data(), options.cg); });
    outcome.plan = solver->plan();
    outcome.x = x.download();
    if (ranks::count() > 1) outcome.placement = ranks::describe_placement();
  }

  check_on_host(options, rows, b, b_exponent - (rows.b ? a_exponent : 0), outcome);
  if (outcome.result.equilibrated) outcome.notes.emplace_back("CG went on with the rows equilibrated, as by Jacobi");
  if (!rows.b && !null_ones) {
    outcome.error = largest(rows.a.rows, [&](std::int64_t i) { return std::abs(outcome.x[i] - 1); });
  }
  return outcome;
}

}  // namespace sparsemark::detail
