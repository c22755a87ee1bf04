#pragma once
// The mirrored layout is DIA for a symmetric matrix: only the main diagonal and those above it are stored, each as one
// array. A row reads its entries below the diagonal from the rows that hold their mirrors, which are still in a cache.
// So it moves half the values and no indices, and needs no atomics.

#include <cmath>
#include <optional>
#include <vector>

#include "kernels/spmv/diagonals.hpp"

namespace sparsemark::detail {

template <class Scalar>
struct MirroredArrays {
  std::int64_t rows;
  std::int64_t pitch;             ///< from one diagonal's values to the next's
  const std::int32_t* distances;  ///< ascending from 0
  int diagonals;
  int reach;  ///< the last distance
  Scalar* values;

  KOKKOS_FUNCTION Scalar& at(int diagonal, std::int64_t row) const { return values[diagonal * pitch + row]; }
};

/// The product over one thread's rows. A GPU thread has few loads that miss the caches, so it takes two rows, and as
/// many threads are resident as then fit their registers.
template <class Space, class Scalar>
struct MultiplyMirrored {
  static constexpr int width = Shape<Space>::gpu ? 2 : Shape<Space>::slice_rows_per_thread;
  static constexpr int resident_teams = Shape<Space>::gpu ? 5 : 0;
  using Values = Pack<Space, Scalar, width>;

  MirroredArrays<Scalar> a;
  Product<Scalar> product;
  bool y_past_cache;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item) const { write_rows(Values::first_of(item)); }

  /// Also adds to x·y.
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item, Values* dot) const {
    const std::int64_t row = Values::first_of(item);
    *dot += write_rows(row) * Values::load(product.x, row, Values::mask_before(row, a.rows));
  }

  KOKKOS_FORCEINLINE_FUNCTION Values write_rows(std::int64_t row) const {
    const std::uint32_t mask = Values::mask_before(row, a.rows);
    Values y = row >= a.reach && row + a.reach + (width - 1) * Values::stride < a.rows ? row_sums<false>(row)
                                                                                       : row_sums<true>(row);
    if (std::isnan(y.sum())) y = sums_past_gaps(row);
    y = y * product.alpha;
    if (product.beta != 0) y += Values::load(product.addend, row, mask) * product.beta;
    y_past_cache ? y.store_past_cache(product.y, row, mask) : y.store(product.y, row, mask);
    return y;
  }

  /// At an `Edge` of the matrix, some diagonals run out of it. A GPU thread starts its loads before it uses any.
  template <bool Edge>
  KOKKOS_FORCEINLINE_FUNCTION Values row_sums(std::int64_t row) const {
    const auto load = [&](const Scalar* array, std::int64_t first, std::uint32_t mask) {
      return Values::load(array, first, Edge ? mask : Values::all);
    };
    // A masked load from a page that is not there does no harm, but takes a CPU hundreds of cycles.
    const auto load_x = [&](std::int64_t first, std::uint32_t mask) {
      return Edge && !Shape<Space>::gpu && mask == 0 ? Values::broadcast(0) : load(product.x, first, mask);
    };
    const std::uint32_t own = Values::mask_before(row, a.rows);
    prefetch_values(a.values + row);
    prefetch_values(product.x + row + (Edge ? 0 : a.reach));
    const Values diagonal = load(a.values, row, own);
    const Values own_x = load(product.x, row, own);
    Values sum = Values::broadcast(0);
    SPARSEMARK_ROLLED
    for (int d = 1; d < a.diagonals; ++d) {
      const int distance = a.distances[d];
      const Scalar* const values = a.values + d * a.pitch;
      const std::uint32_t right = Values::mask_before(row + distance, a.rows);
      const std::uint32_t left = own & ~Values::mask_before(row - distance, 0);
      prefetch_values(values + row);
      if (!HostStreams::many_in_l2 && !Edge && distance > 64) prefetch_values(values + row - distance);
      const Values above = load(values, row, right);
      const Values x_above = load_x(row + distance, right);
      const Values below = load(values, row - distance, left);
      const Values x_below = load_x(row - distance, left);
      sum += above * x_above;
      sum += below * x_below;
    }
    return sum + diagonal * own_x;
  }

  /// There are more streams than a CPU's own prefetcher follows, so each is asked for only a little way ahead.
  KOKKOS_FORCEINLINE_FUNCTION static void prefetch_values(const Scalar* at) {
    SPARSEMARK_UNROLL
    for (int line = 0; line < width * int{sizeof(Scalar)}; line += 64)
      prefetch_ahead<(HostStreams::many_in_l2 ? 2 : 1)>(at, (HostStreams::many_in_l2 ? 1024 : 256) + line);
  }

  /// A gap times an infinity or a NaN is a NaN that the row should not have, so such rows are summed again.
  KOKKOS_FORCEINLINE_FUNCTION Values sums_past_gaps(std::int64_t first) const {
    Scalar sums[width] = {};
    for (int i = 0; i < width; ++i) {
      const std::int64_t row = first + i * Values::stride;
      SPARSEMARK_ROLLED
      for (int d = 1 - a.diagonals; d < a.diagonals && row < a.rows; ++d) {
        const std::int64_t column = row + (d < 0 ? -a.distances[-d] : a.distances[d]);
        if (column < 0 || column >= a.rows) continue;
        const Scalar value = d < 0 ? a.at(-d, column) : a.at(d, row);
        if (!is_gap(value)) sums[i] += value * product.x[column];
      }
    }
    return Values::from_array(&sums[0]);
  }
};

/// Copies the upper triangle, and says whether the lower is its mirror, with no entry given twice.
template <class Space, class Matrix>
static bool fill_mirrored(const Space& space, const Matrix& matrix,
                          const MirroredArrays<typename Matrix::Scalar>& layout) {
  using Scalar = typename Matrix::Scalar;
  const CsrArrays<Matrix> a(matrix);
  const auto faults = allocate<Space, int>("mirror_faults", 1);
  Kokkos::deep_copy(space, faults, 0);
  const Split rows = even_split(space, matrix.rows);
  for_each(
      space, "sparsemark::mirrored::fill", rows, KOKKOS_LAMBDA(std::int64_t row) {
        std::uint32_t present = 0;
        int d = -1;
        for (auto j = a.begin(row); j < a.end(row); ++j) {
          const std::int64_t distance = static_cast<std::int64_t>(a.columns[j]) - row;
          if (distance < 0) continue;
          d = diagonal_at(layout.distances, layout.diagonals, distance, d + 1);
          if ((present >> d & 1U) != 0) faults(0) = 1;
          present |= 1U << d;
          layout.at(d, row) = as_stored(a.values[j]);
        }
        for (d = 0; d < layout.diagonals; ++d) {
          if ((present >> d & 1U) == 0) layout.at(d, row) = -Scalar(0);
        }
      });
  for_each(
      space, "sparsemark::mirrored::check", rows, KOKKOS_LAMBDA(std::int64_t row) {
        std::uint32_t due = 0;
        int d = 1;
        for (; d < layout.diagonals && layout.distances[d] <= row; ++d) {
          if (!is_gap(layout.at(d, row - layout.distances[d]))) due |= 1U << d;
        }
        bool mirrored = true;
        for (auto j = a.begin(row); mirrored && j < a.end(row); ++j) {
          const std::int64_t column = a.columns[j];
          if (column >= row) continue;
          d = diagonal_at(layout.distances, layout.diagonals, row - column, d - 1);
          mirrored = d < layout.diagonals && layout.distances[d] == row - column && (due >> d & 1U) != 0 &&
                     layout.at(d, column) == a.values[j];
          if (mirrored) due &= ~(1U << d);
        }
        if (!mirrored || due != 0) faults(0) = 1;
      });
  return read_element(space, faults, 0) == 0;
}

template <class Matrix>
class Mirrored : public SpmvBase<Mirrored<Matrix>, Matrix> {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  /// Empty unless the square matrix is symmetric, and its diagonals are few and full enough to save a quarter.
  static std::optional<Mirrored> make(const Space& space, const Matrix& a) {
    const std::vector<std::int32_t> distances = find_diagonals(space, checked(a), 0);
    if (distances.empty() || 4 * static_cast<std::int64_t>(distances.size()) * a.rows > 3 * a.entries())
      return std::nullopt;
    Mirrored plan(space, a, distances);
    return fill_mirrored(space, a, plan.arrays_) ? std::optional(plan) : std::nullopt;
  }

  /// Returns false, and must not be run again, if the new values are not symmetric.
  [[nodiscard]] bool take_values(const Space& space, typename Matrix::Input values) {
    SpmvBase<Mirrored, Matrix>::update_values(space, values);
    return fill_mirrored(space, this->matrix(), arrays_);
  }
  void update_values(const Space& space, typename Matrix::Input values) = delete;

  void run(const Space& space, const Product<Scalar>& product) const { run(space, product, Launcher<Space>{space}); }

  template <class Launch>
  void run(const Space& space, const Product<Scalar>& product, const Launch& launch) const {
    const bool past_cache = this->streams() && product.beta == 0;
    launch("sparsemark::mirrored", in_chunks<Space>(even_split(space, fusing_items()), moved_bytes()),
           MultiplyMirrored<Space, Scalar>{arrays_, product, past_cache});
  }

  std::int64_t fusing_items() const { return MultiplyMirrored<Space, Scalar>::Values::items(arrays_.rows); }
  std::int64_t moved_bytes() const { return arrays_.diagonals * arrays_.rows * sizeof(Scalar) + this->vector_bytes(); }
  std::string description() const {
    return "mirrored, " + std::to_string(arrays_.diagonals) + " diagonals, by symmetry";
  }
  bool reads_csr() const { return false; }
  std::string gains_from() const { return "symmetry"; }

 private:
  /// The pitch keeps the diagonals apart in a cache's sets.
  Mirrored(const Space& space, const Matrix& a, const std::vector<std::int32_t>& distances)
      : SpmvBase<Mirrored, Matrix>(a), distances_(to_array(space, "distances", distances)) {
    const std::int64_t pitch = round_up(a.rows, 1024) + 96;
    values_ = allocate<Space, Scalar>("mirrored_values", distances.size() * pitch);
    arrays_ = {a.rows, pitch, distances_.data(), static_cast<int>(distances.size()), distances.back(), values_.data()};
  }

  Array<Space, std::int32_t> distances_;
  Array<Space, Scalar> values_;
  MirroredArrays<Scalar> arrays_{};
};

}  // namespace sparsemark::detail
