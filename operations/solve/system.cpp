#include "operations/solve/system.hpp"

#include <fmt/format.h>

#include <cmath>
#include <filesystem>

#include <utility>
#include "harness/ranks.hpp"
#include "harness/ranks/job.hpp"
#include "harness/timing.hpp"
#include "matrices/errors.hpp"
#include "matrices/read/kept_pipes.hpp"
#include "matrices/support/rows.hpp"
#include "matrices/vector_file.hpp"
#include "operations/cg/verify.hpp"
#include "operations/distributed/matrix.hpp"
#include "operations/distributed/operation.hpp"
#include "operations/solve/operation.hpp"
#include "operations/solve/verify.hpp"

namespace sparsemark::detail {
namespace {

double diagonal(const DistributedMatrix& matrix, std::int64_t i) {
  return row_scale(matrix.part.own, i, matrix.part.first, true);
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

/// The host has the last word.
void check_on_host(const SolveRequest& request, const DistributedMatrix& matrix, const HostArray<double>& b,
                   int x_exponent, SolveOutcome& outcome) {
  // It judges x as the user gets it, less whatever doubles could not hold.
  const HostArray<double> found = outcome.x;
  multiply_by_two_to(x_exponent, outcome.x);
  HostArray<double> kept = outcome.x;
  multiply_by_two_to(-x_exponent, kept);
  CgResult& result = outcome.result;
  std::tie(result.relative_residual, outcome.equilibrated_residual) =
      true_residuals(matrix.ranks, matrix.part.own, matrix.part.first, outcome.attempts.back().method == Krylov::cg, b,
                     matrix.within_reach(kept));

  const double tolerance = request.cg.tolerance;
  const bool met =
      meets_tolerance(result.relative_residual, tolerance) &&
      (request.cg.criterion != Criterion::safe || meets_tolerance(outcome.equilibrated_residual, tolerance));
  if (met || result.status != CgStatus::converged) return;
  const bool out_of_range = ranks::max(kept == found ? 0 : 1) > 0;
  result.status = out_of_range ? CgStatus::breakdown : CgStatus::stagnated;
  if (out_of_range) outcome.notes.emplace_back("the solution lies outside the range of double precision");
}

/// This rank's rows of what `--rhs` names, or else of the b in the matrix's own file, if there is one.
std::optional<HostArray<double>> own_right_hand_side(const SolveRequest& request, const DistributedMatrix& matrix) {
  std::optional<HostArray<double>> whole;
  ranks::together([&] {
    if (ranks::rank() != 0) return;
    whole = request.rhs.empty() ? embedded_right_hand_side(request.spec)
                                : given_right_hand_side(request.rhs, request.spec, matrix.rows());
    if (whole && !matrix.order.empty()) whole = permuted(*whole, matrix.order);
  });
  if (ranks::max(whole ? 1 : 0) == 0) return std::nullopt;
  return matrix.scatter(std::move(whole).value_or(HostArray<double>()));
}

/// The host's objection to CG names a row, which the device's cannot.
std::unique_ptr<SystemSolver> set_up(const SolveRequest& request, const DistributedMatrix& matrix,
                                     const RankRows& rows) {
  try {
    return make_system_solver(rows.block, request.method, request.preconditioner, rows.border);
  } catch (const std::invalid_argument& unfit) {
    const bool objects = request.method == Krylov::cg && !matrix.objection_to_cg.empty();
    throw InputError(request.spec + ": " + (objects ? matrix.objection_to_cg : unfit.what()));
  }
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
  outcome.setup_seconds = matrix.reorder_seconds + (ranks::count() > 1 ? upload : 0) +
                          slowest_seconds([&] { solver = set_up(request, matrix, *rows); });
  outcome.solve_seconds =
      slowest_seconds([&] { outcome.result = solver->solve(device_b.data(), x.data(), request.cg, request.progress); });
  outcome.attempts = solver->attempts();
  outcome.plan = solver->plan();
  outcome.x = x.download();
  if (ranks::count() > 1) outcome.placement = ranks::describe_placement();
}

}  // namespace

HostArray<double> given_right_hand_side(const std::string& rhs, const std::string& spec, std::int64_t rows) {
  const bool bundled = rhs == "archive" && !std::filesystem::exists(rhs);
  std::optional<HostArray<double>> found = bundled ? bundled_right_hand_side(spec) : read_vector(rhs);
  if (!found) throw InputError(spec + ": no right-hand side of one column comes with this matrix");
  if (found->size() != static_cast<std::size_t>(rows)) {
    throw InputError(fmt::format("{}: has {} numbers, but the matrix has {} rows", rhs, found->size(), rows));
  }
  return std::move(*found);
}

SolveOutcome solve_system(const SolveRequest& request, bool wants_x) {
  // A file may be read again for its b.
  ranks::together([&] {
    if (ranks::rank() == 0 && request.rhs.empty()) keep_pipe(request.spec);
  });
  DistributedMatrix matrix(ranks::world(), request.spec, request.reorder == "rcm");
  HostMatrix& a = matrix.part.own;
  if (matrix.rows() != a.cols)
    throw InputError(
        fmt::format("{}: a solver needs as many equations as unknowns, but the matrix is not square: it is {} x {}",
                    request.spec, matrix.rows(), a.cols));
  std::optional<HostArray<double>> own_b = own_right_hand_side(request, matrix);
  const bool given = own_b.has_value();
  SolveOutcome outcome;
  if (given && request.rhs.empty()) outcome.notes.emplace_back("b is the one that the file holds");

  const int a_exponent = moderate(a.values, magnitude_of_matrix(matrix));
  HostArray<double> b = own_b ? std::move(*own_b) : host_product(a, matrix.within_reach(ones(a.rows)));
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
