#include "operations/solve/system.hpp"

#include <fmt/format.h>

#include <cmath>
#include <filesystem>

#include <utility>
#include "harness/ranks.hpp"
#include "harness/ranks/job.hpp"
#include "harness/timing.hpp"
#include "matrices/errors.hpp"
#include "matrices/support/rows.hpp"
#include "matrices/vector_file.hpp"
#include "operations/cg/verify.hpp"
#include "operations/distributed/matrix.hpp"
#include "operations/distributed/operation.hpp"

namespace sparsemark::detail {
namespace {

double diagonal(const DistributedMatrix& matrix, std::int64_t i) {
  return *find_entry(matrix.part.own, i, matrix.part.first + i);
}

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
double magnitude_of_matrix(const DistributedMatrix& matrix) {
  const double greatest = largest(matrix.part.own.rows, [&](std::int64_t i) { return std::sqrt(diagonal(matrix, i)); });
  return greatest / largest(matrix.part.own.rows, [&](std::int64_t i) { return 1 / std::sqrt(diagonal(matrix, i)); });
}

/// Whether A·1 is nothing but the rounding of the entries.
bool rows_sum_to_zero(const DistributedMatrix& matrix, const HostArray<double>& sums) {
  return ranks::sum(matrix.part.own.rows) > 0 &&
         largest(matrix.part.own.rows, [&](std::int64_t i) { return std::abs(sums[i]) / diagonal(matrix, i); }) < 1e-13;
}

/// ‖r‖ / ‖b‖ and ‖D⁻¹r‖ / ‖D⁻¹b‖ in long double, which neither shares a fault with the kernels nor underflows with
/// them.
std::pair<double, double> true_residuals(const DistributedMatrix& matrix, const HostArray<double>& b,
                                         const HostArray<double>& x) {
  using Sums = std::array<long double, 4>;
  const HostMatrix& a = matrix.part.own;
  const HostArray<double> whole = matrix.within_reach(x);
  const auto blocks = map_blocks(a.rows, [&](std::int64_t begin, std::int64_t end) {
    Sums sums{};
    for (std::int64_t i = begin; i < end; ++i) {
      long double r = b[i];
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k)
        r -= static_cast<long double>(a.values[k]) * whole[a.columns[k]];
      const long double d = diagonal(matrix, i);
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
void check_on_host(const SolveRequest& request, const DistributedMatrix& matrix, const HostArray<double>& b,
                   int x_exponent, SolveOutcome& outcome) {
  // It judges x as the user gets it, less whatever doubles could not hold.
  const HostArray<double> found = outcome.x;
  multiply_by_two_to(x_exponent, outcome.x);
  HostArray<double> kept = outcome.x;
  multiply_by_two_to(-x_exponent, kept);
  CgResult& result = outcome.result;
  std::tie(result.relative_residual, outcome.equilibrated_residual) = true_residuals(matrix, b, kept);

  const double tolerance = request.cg.tolerance;
  const bool met =
      meets_tolerance(result.relative_residual, tolerance) &&
      (request.cg.criterion != Criterion::safe || meets_tolerance(outcome.equilibrated_residual, tolerance));
  if (met || result.status != CgStatus::converged) return;
  const bool out_of_range = ranks::max(kept == found ? 0 : 1) > 0;
  result.status = out_of_range ? CgStatus::breakdown : CgStatus::stagnated;
  if (out_of_range) outcome.notes.emplace_back("the solution lies outside the range of double precision");
}

HostArray<double> given_right_hand_side(const SolveRequest& request, std::int64_t rows) {
  const bool bundled = request.rhs == "archive" && !std::filesystem::exists(request.rhs);
  std::optional<HostArray<double>> found = bundled ? bundled_right_hand_side(request.spec) : read_vector(request.rhs);
  if (!found) throw InputError(request.spec + ": no right-hand side of one column comes with this matrix");
  if (found->size() != static_cast<std::size_t>(rows)) {
    throw InputError(fmt::format("{}: has {} numbers, but the matrix has {} rows", request.rhs, found->size(), rows));
  }
  return std::move(*found);
}

/// This rank's rows of what `--rhs` names.
HostArray<double> own_right_hand_side(const SolveRequest& request, const DistributedMatrix& matrix) {
  HostArray<double> whole;
  ranks::together([&] {
    if (ranks::rank() != 0) return;
    whole = given_right_hand_side(request, matrix.rows());
    if (!matrix.order.empty()) whole = permuted(whole, matrix.order);
  });
  return matrix.scatter(whole);
}

/// Leaves this rank's x in the outcome. Renumbering counts as set-up, and so does splitting the rows among ranks.
void solve_on_device(const SolveRequest& request, const DistributedMatrix& matrix, const HostArray<double>& b,
                     SolveOutcome& outcome) {
  const device::Session session;
  const device::Vector device_b(b);
  const device::Vector x(device_b.size());
  std::optional<RankRows> rows;
  std::unique_ptr<SystemSolver> solver;
  const double upload = slowest_seconds([&] { rows = upload_rows(matrix.part, matrix.ranks); });
  outcome.setup_seconds = matrix.reorder_seconds + (ranks::count() > 1 ? upload : 0) + slowest_seconds([&] {
                            solver = make_system_solver(rows->block, request.preconditioner, rows->border);
                          });
  outcome.solve_seconds =
      slowest_seconds([&] { outcome.result = solver->solve(device_b.data(), x.data(), request.cg); });
  outcome.plan = solver->plan();
  outcome.x = x.download();
  if (ranks::count() > 1) outcome.placement = ranks::describe_placement();
}

}  // namespace

SolveOutcome solve_system(const SolveRequest& request, bool wants_x) {
  DistributedMatrix matrix(ranks::world(), request.spec, request.reorder == "rcm");
  if (!matrix.objection_to_cg.empty()) throw InputError(request.spec + ": " + matrix.objection_to_cg);
  HostMatrix& a = matrix.part.own;
  const bool given = !request.rhs.empty();
  SolveOutcome outcome;

  const int a_exponent = moderate(a.values, magnitude_of_matrix(matrix));
  HostArray<double> b =
      given ? own_right_hand_side(request, matrix) : host_product(a, matrix.within_reach(ones(a.rows)));
  const bool null_ones = !given && rows_sum_to_zero(matrix, b);
  if (null_ones) {
    std::fill(b.begin(), b.end(), 0);
    outcome.notes.emplace_back(
        "the rows sum to zero, so the matrix is singular and b = A·1 is zero; name a b with --rhs");
  }
  const int b_exponent = moderate(b, largest(a.rows, [&](std::int64_t i) { return std::abs(b[i]); }));

  solve_on_device(request, matrix, b, outcome);
  check_on_host(request, matrix, b, b_exponent - (given ? a_exponent : 0), outcome);
  if (outcome.result.equilibrated) outcome.notes.emplace_back("CG went on with the rows equilibrated, as by Jacobi");
  if (!given && !null_ones) outcome.error = largest(a.rows, [&](std::int64_t i) { return std::abs(outcome.x[i] - 1); });
  if (!wants_x) return outcome;

  const HostArray<double> own_x = std::exchange(outcome.x, HostArray<double>(ranks::rank() == 0 ? matrix.rows() : 0));
  ranks::gather(own_x.data(), own_x.size() * sizeof(double), outcome.x.data());
  if (!matrix.order.empty()) outcome.x = permuted(outcome.x, inverse(matrix.order));
  return outcome;
}

}  // namespace sparsemark::detail
