#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "kernels/launch/levels.hpp"
#include "kernels/preconditioners/preconditioner.hpp"

namespace sparsemark {
namespace detail {

/// L and U in one pattern, whose columns ascend. L's diagonal is 1, and U's is stored inverted.
template <class Scalar>
struct IluFactors {
  const std::int64_t* offsets;
  const std::int64_t* diagonals;  ///< each row's place for it
  const std::int32_t* columns;
  Scalar* values;

  /// The place of a column at or after `from`, or of the next column that the row has.
  KOKKOS_FUNCTION std::int64_t place(std::int64_t row, std::int64_t from, std::int64_t column) const {
    return first_where(from, offsets[row + 1], [&](std::int64_t j) { return columns[j] >= column; });
  }
};

/// One row of Gaussian elimination, dropping all fill (Saad, Iterative Methods for Sparse Linear Systems, 10.3).
template <class Matrix>
struct FactorRow {
  using Scalar = typename Matrix::Scalar;
  static constexpr Scalar least_pivot = sizeof(Scalar) == 8 ? 1e-8 : 1e-5;  ///< as a share of its terms

  CsrArrays<Matrix> a;
  IluFactors<Scalar> lu;
  Scalar shift;
  int* indefinite;  ///< set if a pivot is not safely positive

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    const std::int64_t diagonal = lu.diagonals[row];
    const std::int64_t end = lu.offsets[row + 1];
    Scalar largest = 0;
    for (auto j = lu.offsets[row]; j < end; ++j) lu.values[j] = 0;
    for (auto j = a.begin(row); j < a.end(row); ++j) {
      lu.values[lu.place(row, lu.offsets[row], a.columns[j])] += a.values[j];
      largest = greater(largest, magnitude(a.values[j]));
    }
    Scalar terms = magnitude(lu.values[diagonal] *= 1 + shift);
    for (auto j = lu.offsets[row]; j < diagonal; ++j) {
      const std::int64_t above = lu.columns[j];
      const Scalar factor = lu.values[j] *= lu.values[lu.diagonals[above]];
      for (auto k = lu.diagonals[above] + 1, at = j + 1; k < lu.offsets[above + 1]; ++k) {
        at = lu.place(row, at, lu.columns[k]);
        if (at == end) break;
        if (lu.columns[at] == lu.columns[k]) lu.values[at] -= factor * lu.values[k];
        if (at == diagonal && lu.columns[k] == row) terms += magnitude(factor * lu.values[k]);
      }
    }
    const Scalar pivot = lu.values[diagonal];
    if (!(pivot > least_pivot * terms)) *indefinite = 1;
    lu.values[diagonal] = 1 / (magnitude(pivot) > least_pivot * terms ? pivot : largest > 0 ? largest : 1);
  }
};

/// A row of Lz = r or, if there is no r, of Uz = z.
template <class Scalar>
struct SubstituteRow {
  IluFactors<Scalar> lu;
  const Scalar* r;
  Scalar* z;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t row) const {
    const std::int64_t diagonal = lu.diagonals[row];
    Scalar sum = r != nullptr ? r[row] : z[row];
    // The nearest column comes last, since its z is the last to be ready.
    if (r != nullptr) {
      for (auto j = lu.offsets[row]; j < diagonal; ++j) sum -= lu.values[j] * z[lu.columns[j]];
    } else {
      for (auto j = lu.offsets[row + 1] - 1; j > diagonal; --j) sum -= lu.values[j] * z[lu.columns[j]];
      sum *= lu.values[diagonal];
    }
    z[row] = sum;
  }
};

/// A's pattern in order, without repeats and with every diagonal entry; and the levels of both triangles.
struct IluPattern {
  template <class Offset, class Column>
  IluPattern(const std::vector<Offset>& given_offsets, const std::vector<Column>& given_columns) {
    const auto rows = static_cast<std::int32_t>(given_offsets.size() - 1);
    columns.reserve(given_columns.size() + rows);
    for (std::int32_t row = 0; row < rows; ++row) {
      columns.insert(columns.end(), given_columns.begin() + given_offsets[row],
                     given_columns.begin() + given_offsets[row + 1]);
      columns.push_back(row);
      std::sort(columns.begin() + offsets[row], columns.end());
      columns.erase(std::unique(columns.begin() + offsets[row], columns.end()), columns.end());
      diagonals.push_back(std::lower_bound(columns.begin() + offsets[row], columns.end(), row) - columns.begin());
      offsets.push_back(static_cast<std::int64_t>(columns.size()));
    }
    lower.resize(rows);
    upper.resize(rows);
    for (std::int32_t row = 0, back = rows - 1; row < rows; ++row, --back) {
      for (auto j = offsets[row]; j < diagonals[row]; ++j) lower[row] = std::max(lower[row], lower[columns[j]] + 1);
      for (auto j = diagonals[back] + 1; j < offsets[back + 1]; ++j)
        upper[back] = std::max(upper[back], upper[columns[j]] + 1);
    }
  }

  std::vector<std::int64_t> offsets{0};
  std::vector<std::int64_t> diagonals;
  std::vector<std::int32_t> columns;
  std::vector<std::int32_t> lower;
  std::vector<std::int32_t> upper;
};

/// The host orders the pattern once; the device factors and solves. Of a symmetric matrix, U is DLᵀ, so this is IC(0).
template <class Matrix>
class IluPreconditioner : public PreconditionerFor<Matrix> {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  IluPreconditioner(const Space& space, LinearSystem<Matrix>& system, const IluPattern& pattern)
      : system_(system),
        offsets_(to_array(space, "ilu_offsets", pattern.offsets)),
        diagonals_(to_array(space, "ilu_diagonals", pattern.diagonals)),
        columns_(to_array(space, "ilu_columns", pattern.columns)),
        values_(allocate<Space, Scalar>("ilu_values", columns_.size())),
        lower_(space, pattern.lower, false),
        upper_(space, pattern.upper, true) {
    factor(space);
  }

  void apply(const Space& space, const Scalar* r, Scalar* z) const override {
    lower_.run(space, "sparsemark::ilu::solve", SubstituteRow<Scalar>{factors(), r, z});
    upper_.run(space, "sparsemark::ilu::solve", SubstituteRow<Scalar>{factors(), nullptr, z});
  }

  void update_values(const Space& space) override { factor(space); }
  std::int64_t moved_bytes() const override {
    return bytes_of(columns_) + bytes_of(values_) + (40 + 4 * sizeof(Scalar)) * system_.rows();
  }
  std::int64_t flops() const override { return 2 * values_.size(); }
  std::int64_t held_bytes() const override { return bytes_of(columns_) + bytes_of(values_) + 24 * system_.rows(); }
  std::string description() const override {
    return std::string(system_.definite ? "IC(0)" : "ILU(0)") +
           (shift_ > 0 ? ", with the diagonal raised by " + std::to_string(std::lround(1000 * shift_)) + "/1000" : "");
  }

 private:
  IluFactors<Scalar> factors() const { return {offsets_.data(), diagonals_.data(), columns_.data(), values_.data()}; }

  /// CG needs positive pivots, which a positive definite matrix need not give. Its diagonal is raised until it does
  /// (Manteuffel, 1980).
  void factor(const Space& space) {
    if (system_.definite) system_.inverse_diagonal_for(space, "IC(0)");
    const auto indefinite = allocate<Space, int>("ilu_indefinite", 1);
    for (shift_ = 0;; shift_ = std::max(4 * shift_, 0.001)) {
      Kokkos::deep_copy(space, indefinite, 0);
      lower_.run(space, "sparsemark::ilu::factor",
                 FactorRow<Matrix>{CsrArrays<Matrix>(system_.block()), factors(), static_cast<Scalar>(shift_),
                                   indefinite.data()});
      if (read_element(space, indefinite, 0) == 0 || !system_.definite || shift_ > 1000) return;
    }
  }

  LinearSystem<Matrix>& system_;
  Array<Space, std::int64_t> offsets_;
  Array<Space, std::int64_t> diagonals_;
  Array<Space, std::int32_t> columns_;
  Array<Space, Scalar> values_;
  LevelSchedule<Space> lower_;
  LevelSchedule<Space> upper_;
  double shift_ = 0;
};

}  // namespace detail

/// Incomplete factorisation without fill: ILU(0), or IC(0) under CG. On several ranks, of each rank's own block.
struct Ilu {
  template <class Matrix>
  auto operator()(const typename Matrix::Space& space, detail::LinearSystem<Matrix>& system) const {
    const detail::IluPattern pattern(detail::to_vector(space, system.block().offsets),
                                     detail::to_vector(space, system.block().columns));
    return std::make_unique<detail::IluPreconditioner<Matrix>>(space, system, pattern);
  }
};

}  // namespace sparsemark
