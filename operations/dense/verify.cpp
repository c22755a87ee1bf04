#include "operations/dense/operation.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "matrices/support/hash.hpp"
#include "matrices/support/parallel.hpp"

namespace sparsemark::detail {
namespace {

constexpr double roundings = 4;
constexpr int random_rows = 6;

template <class T>
using Wider = std::conditional_t<std::is_same_v<T, float>, double, long double>;

/// For each row, the sum of `term(value, column)`.
template <class Sum, class T, class Term>
std::vector<Sum> row_sums(const DenseMatrix<const T>& matrix, const Term& term) {
  std::vector<Sum> sums(matrix.rows);
#pragma omp parallel for
  for (std::int64_t i = 0; i < matrix.rows; ++i) {
    Sum sum = 0;
    for (std::int64_t j = 0; j < matrix.cols; ++j)
      sum += term(static_cast<Sum>(matrix.values[i * matrix.stride + j]), j);
    sums[i] = sum;
  }
  return sums;
}

/// For each column, the sum of `term(value, row)`. A task takes a band of them, and so reads along rows.
template <class Sum, class T, class Term>
HostArray<double> column_sums(const DenseMatrix<const T>& matrix, const Term& term) {
  constexpr std::int64_t band = 512;
  HostArray<double> sums(matrix.cols);
  for_each_task(ceil_divide(matrix.cols, band), [&](std::int64_t task) {
    std::vector<Sum> own(std::min(band, matrix.cols - task * band));
    for (std::int64_t i = 0; i < matrix.rows; ++i) {
      const T* const row = matrix.values + i * matrix.stride + task * band;
      for (std::size_t j = 0; j < own.size(); ++j) own[j] += term(static_cast<Sum>(row[j]), i);
    }
    std::copy(own.begin(), own.end(), sums.begin() + task * band);
  });
  return sums;
}

/// The first and the last, where edges go wrong, and a few between.
std::vector<std::int64_t> rows_to_sample(std::int64_t rows) {
  if (rows == 0) return {};
  std::set<std::int64_t> chosen{0, rows - 1};
  for (int draw = 1; draw <= random_rows; ++draw) chosen.insert(mix_bits(draw * golden_step) % rows);
  return {chosen.begin(), chosen.end()};
}

Verdict with_place(Verdict verdict, const std::string& place) {
  if (!verdict.problem.empty()) verdict.problem = place + verdict.problem;
  return verdict;
}

}  // namespace

template <class T>
GemmReference<T>::GemmReference(const DenseMatrix<const T>& a, const DenseMatrix<const T>& b)
    : r_(random_vector(b.cols, 3)), sampled_rows_(rows_to_sample(a.rows)) {
  using Wide = Wider<T>;
  const auto square = [](double value, std::int64_t /*place*/) { return value * value; };
  const std::vector<double> a_squares = row_sums<double>(a, square);
  const HostArray<double> b_squares = column_sums<double>(b, square);
  const auto bound = [&](std::int64_t row, double squares) {
    return roundings * precision_of<T>.epsilon * std::sqrt(a_squares[row] * squares);
  };

  const auto br = row_sums<Wide>(b, [&](Wide value, std::int64_t j) { return value * r_[j]; });
  const auto abr = row_sums<Wide>(a, [&](Wide value, std::int64_t k) { return value * br[k]; });
  double weighted_squares = 0;
  for (std::int64_t j = 0; j < b.cols; ++j) weighted_squares += b_squares[j] * r_[j] * r_[j];
  times_r_ = {HostArray<double>(abr.begin(), abr.end()), HostArray<double>(a.rows)};
  for (std::int64_t i = 0; i < a.rows; ++i) times_r_.bound[i] = bound(i, weighted_squares);

  for (const std::int64_t i : sampled_rows_) {
    const T* const row = a.values + i * a.stride;
    Expected sample{column_sums<Wide>(b, [&](Wide value, std::int64_t k) { return value * row[k]; }),
                    HostArray<double>(b.cols)};
    for (std::int64_t j = 0; j < b.cols; ++j) sample.bound[j] = bound(i, b_squares[j]);
    samples_.push_back(std::move(sample));
  }
}

template <class T>
Verdict GemmReference<T>::check(const DenseMatrix<const T>& c) const {
  Verdict verdict;
  for (std::size_t s = 0; s < samples_.size(); ++s) {
    const T* const row = c.values + sampled_rows_[s] * c.stride;
    verdict = worse(verdict, with_place(compare(HostArray<double>(row, row + c.cols), samples_[s]),
                                        fmt::format("in row {}, ", sampled_rows_[s] + 1)));
  }
  const auto cr = row_sums<Wider<T>>(c, [&](Wider<T> value, std::int64_t j) { return value * r_[j]; });
  return worse(verdict,
               with_place(compare(HostArray<double>(cr.begin(), cr.end()), times_r_), "in C times a random vector, "));
}

template class GemmReference<double>;
template class GemmReference<float>;

}  // namespace sparsemark::detail
