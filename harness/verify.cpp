#include "harness/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "matrices/errors.hpp"

namespace sparsemark::detail {
namespace {

/// Rows differ in length, so threads take them in small runs.
constexpr int rows_per_task = 2048;
/// So few that their entries stay in a cache from one vector to the next.
constexpr int rows_per_block = 256;

long double row_sum(const HostMatrix& a, std::int64_t row, const double* x, std::int64_t stride = 1,
                    double* magnitude = nullptr) {
  long double sum = 0;
  double absolute = 0;
  for (auto j = a.offsets[row]; j < a.offsets[row + 1]; ++j) {
    sum += static_cast<long double>(a.values[j]) * x[a.columns[j] * stride];
    absolute += std::abs(a.values[j] * x[a.columns[j] * stride]);
  }
  if (magnitude != nullptr) *magnitude = absolute;
  return sum;
}

double rounding_bound(double operations, double magnitude, const Precision& precision) {
  return operations * (precision.epsilon * magnitude + precision.underflow);
}

struct ExpectedRow {
  double value;
  double bound;
  bool can_overflow;
};

/// `old` is βy.
ExpectedRow expected_row(const HostMatrix& a, std::int64_t row, double alpha, const double* x, std::int64_t stride,
                         long double old, const Precision& precision) {
  double magnitude = 0;
  const long double sum = row_sum(a, row, x, stride, &magnitude);
  const double total = std::abs(alpha) * magnitude + std::abs(static_cast<double>(old));
  return {static_cast<double>(alpha * sum + old),
          rounding_bound(a.offsets[row + 1] - a.offsets[row] + 4, total, precision),
          std::max(magnitude, total) > precision.largest};
}

void refuse_overflow(const HostMatrix& a, std::int64_t first_row, const Precision& precision) {
  if (first_row < a.rows)
    throw UnsupportedInput(fmt::format("the sum of row {} can overflow {}", first_row + 1, precision.name));
}

/// Whether a value is in bounds. If so, `worst` rises to the share of the bound that it takes.
bool is_within(double found, double value, double bound, double& worst) {
  const double error = std::abs(found - value);
  if (!(error <= bound)) return false;
  if (error > worst * bound) worst = error / bound;
  return true;
}

std::string wrong_element(std::int64_t i, double found, double value, double bound) {
  return fmt::format("element {} is {} but should be {} ± {:.1e}", i + 1, found, value, bound);
}

}  // namespace

HostArray<double> random_vector(std::int64_t length, std::uint64_t seed, std::int64_t first) {
  HostArray<double> values(length);
#pragma omp parallel for
  for (std::int64_t i = 0; i < length; ++i) values[i] = random_value(seed, first + i);
  return values;
}

HostArray<double> ones(std::int64_t length) {
  HostArray<double> values(length);
  std::fill(values.begin(), values.end(), 1);
  return values;
}

Expected expected_product(const HostMatrix& a, double alpha, const HostArray<double>& x, double beta,
                          const HostArray<double>& y, const Precision& precision) {
  Expected expected{HostArray<double>(a.rows), HostArray<double>(a.rows)};
  std::int64_t first_overflow = a.rows;
#pragma omp parallel for schedule(dynamic, rows_per_task) reduction(min : first_overflow)
  for (std::int64_t row = 0; row < a.rows; ++row) {
    const long double old = beta == 0 ? 0 : static_cast<long double>(beta) * y[row];
    const ExpectedRow own = expected_row(a, row, alpha, x.data(), 1, old, precision);
    expected.value[row] = own.value;
    expected.bound[row] = own.bound;
    if (own.can_overflow) first_overflow = std::min(first_overflow, row);
  }
  refuse_overflow(a, first_overflow, precision);
  return expected;
}

Expected expected_axpy(double alpha, const HostArray<double>& x, const HostArray<double>& y,
                       const Precision& precision) {
  Expected expected{HostArray<double>(x.size()), HostArray<double>(x.size())};
#pragma omp parallel for
  for (std::size_t i = 0; i < x.size(); ++i) {
    expected.value[i] = static_cast<double>(static_cast<long double>(alpha) * x[i] + y[i]);
    expected.bound[i] = rounding_bound(2, std::abs(alpha * x[i]) + std::abs(y[i]), precision);
  }
  return expected;
}

long double exact_dot(const HostArray<double>& x, const HostArray<double>& y) {
  long double sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (std::size_t i = 0; i < x.size(); ++i) sum += static_cast<long double>(x[i]) * y[i];
  return sum;
}

Expected expected_dot(const HostArray<double>& x, const HostArray<double>& y, const Precision& precision) {
  const auto magnitude = static_cast<double>(std::sqrt(exact_dot(x, x) * exact_dot(y, y)));
  Expected expected{HostArray<double>(1), HostArray<double>(1)};
  expected.value[0] = static_cast<double>(exact_dot(x, y));
  const double roundings = precision.epsilon > DBL_EPSILON ? 4 : std::sqrt(static_cast<double>(x.size())) + 2;
  expected.bound[0] = rounding_bound(roundings, magnitude, precision);
  return expected;
}

Verdict compare(const HostArray<double>& found, const Expected& expected) {
  double worst = 0;
  std::size_t first_wrong = found.size();
#pragma omp parallel for reduction(max : worst) reduction(min : first_wrong)
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (!is_within(found[i], expected.value[i], expected.bound[i], worst)) first_wrong = std::min(first_wrong, i);
  }
  if (first_wrong == found.size()) return {worst, ""};
  return {worst,
          wrong_element(first_wrong, found[first_wrong], expected.value[first_wrong], expected.bound[first_wrong])};
}

Verdict compare_products(const HostMatrix& a, int vectors, double alpha, const HostArray<double>& x, Strides in_x,
                         double beta, std::uint64_t y_seed, const HostArray<double>& found, Strides in_y) {
  const auto place = [&](std::int64_t row, std::int64_t v) { return row * in_y.element + v * in_y.vector; };
  const auto expected = [&](std::int64_t row, std::int64_t v) {
    const long double old = beta == 0 ? 0 : static_cast<long double>(beta) * random_value(y_seed, place(row, v));
    return expected_row(a, row, alpha, x.data() + v * in_x.vector, in_x.element, old, {});
  };
  const std::int64_t none = std::int64_t{vectors} * a.rows;
  double worst = 0;
  std::int64_t first_wrong = none;
  std::int64_t first_overflow = a.rows;
#pragma omp parallel for schedule(dynamic) reduction(max : worst) reduction(min : first_wrong, first_overflow)
  for (std::int64_t first = 0; first < a.rows; first += rows_per_block) {
    for (std::int64_t v = 0; v < vectors; ++v) {
      for (std::int64_t row = first; row < std::min<std::int64_t>(first + rows_per_block, a.rows); ++row) {
        const ExpectedRow own = expected(row, v);
        if (own.can_overflow) first_overflow = std::min(first_overflow, row);
        if (!is_within(found[place(row, v)], own.value, own.bound, worst))
          first_wrong = std::min(first_wrong, v * a.rows + row);
      }
    }
  }
  refuse_overflow(a, first_overflow, {});
  if (first_wrong == none) return {worst, ""};
  const std::int64_t v = first_wrong / a.rows;
  const std::int64_t row = first_wrong % a.rows;
  const ExpectedRow own = expected(row, v);
  return {worst,
          fmt::format("in vector {}, {}", v + 1, wrong_element(row, found[place(row, v)], own.value, own.bound))};
}

Verdict worse(const Verdict& first, const Verdict& second) {
  if (!first.problem.empty()) return first;
  return !second.problem.empty() || second.error > first.error ? second : first;
}

HostArray<double> host_product(const HostMatrix& a, const HostArray<double>& x) {
  HostArray<double> y(a.rows);
#pragma omp parallel for schedule(dynamic, rows_per_task)
  for (std::int64_t row = 0; row < a.rows; ++row) y[row] = static_cast<double>(row_sum(a, row, x.data()));
  return y;
}

long double squared_residual(const HostMatrix& a, const HostArray<double>& b, const HostArray<double>& x) {
  long double rr = 0;
#pragma omp parallel for schedule(static, rows_per_task) reduction(+ : rr)
  for (std::int64_t row = 0; row < a.rows; ++row) {
    const long double r = b[row] - row_sum(a, row, x.data());
    rr += r * r;
  }
  return rr;
}

double relative_residual(const HostMatrix& a, const HostArray<double>& b, const HostArray<double>& x) {
  const long double rr = squared_residual(a, b, x);
  const long double bb = exact_dot(b, b);
  return static_cast<double>(std::sqrt(bb == 0 ? rr : rr / bb));
}

}  // namespace sparsemark::detail
