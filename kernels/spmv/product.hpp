#pragma once
// What every layout's product is made of.

#include <string>

#include "kernels/launch/lanes.hpp"
#include "kernels/launch/scans.hpp"
#include "kernels/portability/lane_group.hpp"
#include "kernels/portability/pack.hpp"
#include "kernels/views.hpp"

namespace sparsemark::detail {

/// The inner loop of a product: Σ entry(k·Run + r)·x_at(place(k), r), for k from 0 to `places` and r from 0 to `Run`.
/// A GPU thread stalls at the first use of a load, so it starts a batch of entries and places, then the batch's reads
/// of x, and only then multiplies. Written as one expression, it would wait for memory twice in every step.
template <int InFlight, int Run, class Entry, class Place, class ReadX>
KOKKOS_FORCEINLINE_FUNCTION auto sum_steps(int places, const Entry& entry, const Place& place, const ReadX& x_at) {
  using Values = decltype(entry(0));
  constexpr int batch = InFlight > Run ? InFlight / Run : 1;
  Values sum = Values::broadcast(0);
  SPARSEMARK_ROLLED
  for (int first = 0; first < places; first += batch) {
    decltype(place(0)) at[batch] = {};
    Values entries[batch * Run] = {};
    Values x[batch * Run] = {};
    SPARSEMARK_UNROLL
    for (int k = 0; k < batch; ++k) {
      if (k == 0 || first + k < places) at[k] = place(first + k);
    }
    SPARSEMARK_UNROLL
    for (int j = 0; j < batch * Run; ++j) {
      if (j < Run || first + j / Run < places) entries[j] = entry(first * Run + j);
    }
    SPARSEMARK_UNROLL
    for (int j = 0; j < batch * Run; ++j) {
      if (j < Run || first + j / Run < places) x[j] = x_at(at[j / Run], j % Run);
    }
    SPARSEMARK_UNROLL
    for (int j = 0; j < batch * Run; ++j) sum += entries[j] * x[j];
  }
  return sum;
}

/// How a list of columns is stored.
template <int RunLength, bool MayBePadded, bool InWholeLines, bool InCache = false>
struct Listing {
  static constexpr int run = RunLength;              ///< each index stands for so many consecutive columns
  static constexpr bool padded = MayBePadded;        ///< some may be `no_index`
  static constexpr bool whole_lines = InWholeLines;  ///< one step of a lane group reads whole cache lines
  static constexpr bool cached = InCache;            ///< the values stay in a cache from one use to the next
};

template <class Values, bool WholeLines, bool Cached, class Scalar>
KOKKOS_FORCEINLINE_FUNCTION Values read_values(const Scalar* at) {
  if constexpr (!Cached) {
    return Values::template stream<WholeLines>(at);
  } else if constexpr (sizeof(Values) == sizeof(Scalar)) {
    return Values::broadcast(read_unchanging(at));
  } else {
    return Values::load(at, 0, Values::all);
  }
}

/// The same for values and columns that lie `stride` apart from step to step, fewer than 2³¹ in all.
template <int InFlight, class Values, class List, class Scalar, class Index>
KOKKOS_FORCEINLINE_FUNCTION Values sum_gathered(int places, int stride, const Scalar* values, const Index* columns,
                                                const Scalar* x) {
  return sum_steps<InFlight, List::run>(
      places, [=](int k) { return read_values<Values, List::whole_lines, List::cached>(values + k * stride); },
      [=](int k) { return Values::template fetch<List::whole_lines, !List::cached>(columns + k * stride); },
      [=](const typename Values::template Indices<Index>& indices, int r) {
        if constexpr (List::run == 3) {
          return Values::template gather_of_three<List::padded>(x, indices, r);
        } else {
          return Values::template gather<List::padded>(x + r, indices);
        }
      });
}

/// A matrix as bare pointers. Kokkos 3.4 launches functors of more than 512 bytes through a slower path.
template <class Matrix>
struct CsrArrays {
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  const typename Matrix::Offset* offsets;
  const typename Matrix::Column* columns;
  const Scalar* values;

  explicit CsrArrays(const Matrix& a) : offsets(a.offsets.data()), columns(a.columns.data()), values(a.values.data()) {}

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t begin(std::int64_t row) const { return offsets[row]; }
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t end(std::int64_t row) const { return offsets[row + 1]; }
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t length(std::int64_t row) const { return end(row) - begin(row); }

  KOKKOS_FUNCTION Scalar diagonal(std::int64_t row) const {
    Scalar sum = 0;
    for (auto j = begin(row); j < end(row); ++j) sum += static_cast<std::int64_t>(columns[j]) == row ? values[j] : 0;
    return sum;
  }

  /// Σ values[j]·x[columns[j]] over [first, last), shared among `lanes` of a lane group. Every lane gets the result.
  KOKKOS_FORCEINLINE_FUNCTION Scalar sum_across_lanes(int lane, int lanes, std::int64_t first, std::int64_t last,
                                                      const Scalar* x) const {
    constexpr int width = Shape<Space>::entries_per_lane;
    using Values = Pack<Space, Scalar, width>;
    const std::int64_t own = first + lane * width;
    const int stride = lanes * width;
    // The stride is a power of two, and a GPU divides slowly.
    const int steps = static_cast<int>((last - own + stride - width) >> count_bits(stride - 1));
    Scalar sum = 0;
    if (width == 1 || steps > 0)
      sum = sum_gathered<Shape<Space>::lane_steps_in_flight, Values, Listing<1, false, false>>(
                steps, stride, values + own, columns + own, x)
                .sum();
    for (auto j = own + std::int64_t{steps} * stride; width > 1 && j < last; ++j) sum += values[j] * x[columns[j]];
    return sum_over_lanes(sum, lanes);
  }
};

/// The operands of y = αAx + β·addend. With an addend other than y, a residual or a smoother's step is one pass.
template <class Scalar>
struct Product {
  Scalar alpha;
  const Scalar* x;
  Scalar beta;
  Scalar* y;
  const Scalar* addend = y;

  /// With β = 0 the old y is not read, so a NaN there does not survive.
  KOKKOS_FORCEINLINE_FUNCTION void write(std::int64_t row, Scalar sum) const {
    y[row] = beta == 0 ? alpha * sum : alpha * sum + beta * addend[row];
  }
};

/// Whether a product that moves so many bytes writes y past a CPU's caches, which saves reading it first.
template <class Space>
bool is_streaming(std::int64_t bytes) {
  return !Shape<Space>::gpu && bytes > 64 << 20;
}

/// For a plan's description: such as ", 12% padding", or nothing if there is none.
inline std::string share_text(std::int64_t part, std::int64_t whole, const char* what) {
  return part > 0 ? ", " + std::to_string((100 * part + whole / 2) / whole) + "% " + what : "";
}

/// What every SpMV plan offers. `Plan` supplies `run(space, product)`.
template <class Plan, class Matrix>
class SpmvBase {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  /// y = αAx + βy, queued on `space`. x and y must not overlap. With β = 0, y may hold anything.
  /// A plan serves one product at a time, and gives the same bits for the same operands.
  void apply(const Space& space, Scalar alpha, typename Matrix::Input x, Scalar beta, typename Matrix::Output y) const {
    require_length("x", x.size(), a_.cols);
    require_length("y", y.size(), a_.rows);
    static_cast<const Plan&>(*this).run(space, Product<Scalar>{alpha, x.data(), beta, y.data()});
  }

  /// Takes the values of a matrix with the same pattern. Call it also after changing values in place.
  void update_values(const Space& /*space*/, typename Matrix::Input values) {
    require_length("values", values.size(), a_.entries());
    a_.values = values;
  }

  /// The least that one product with β = 0 must move: the layout, x and y, once each.
  std::int64_t moved_bytes() const {
    return a_.entries() * (sizeof(Scalar) + sizeof(typename Matrix::Column)) +
           (a_.rows + 1) * sizeof(typename Matrix::Offset) + vector_bytes();
  }

  /// The items of a launch that can also sum x·Ax, for a plan that has `run(space, product, launch)`; otherwise 0.
  std::int64_t fusing_items() const { return 0; }

  /// Whether a product reads the CSR arrays. If not, only `update_values` needs them.
  bool reads_csr() const { return true; }

  /// What it gains from beside the pattern, or nothing: `symmetry` or `repeated values`.
  std::string gains_from() const { return {}; }

  const Matrix& matrix() const { return a_; }

  /// So many ranks run such a product at once, through one node's caches.
  void share_caches(int ranks) { cache_sharers_ = ranks; }
  bool streams() const { return is_streaming<Space>(cache_sharers_ * static_cast<const Plan&>(*this).moved_bytes()); }

 protected:
  explicit SpmvBase(const Matrix& a) : a_(checked(a)) {}

  std::int64_t vector_bytes() const { return (a_.rows + a_.cols) * sizeof(Scalar); }

 private:
  Matrix a_;
  int cache_sharers_ = 1;
};

/// The least and the greatest of some columns. Both are kept: with CUDA 13.0 for sm_90, the greatest of the negated
/// columns came out wrong in an unrolled loop.
struct ColumnSpan {
  int low = INT32_MAX;
  int high = 0;

  KOKKOS_FUNCTION void add(int column) {
    low = lesser(low, column);
    high = greater(high, column);
  }
  KOKKOS_FUNCTION bool fits_16_bits() const { return high - low < UINT16_MAX; }
};

/// The span of all `span_of(i)`, as `join_over_lanes` would give it.
template <class Member, class SpanOf>
KOKKOS_INLINE_FUNCTION ColumnSpan span_over_lanes(const Member& team, int count, const SpanOf& span_of) {
  ColumnSpan span;
  if constexpr (Shape<typename Member::execution_space>::max_lanes > 1) {
    span.high = join_over_lanes<Kokkos::Max<int>>(team, count, [&](int i) { return span_of(i).high; });
    span.low = join_over_lanes<Kokkos::Min<int>>(team, count, [&](int i) { return span_of(i).low; });
  } else {
    for (int i = 0; i < count; ++i) {
      const ColumnSpan own = span_of(i);
      span = {lesser(span.low, own.low), greater(span.high, own.high)};
    }
  }
  return {lesser(span.low, span.high), span.high};
}

}  // namespace sparsemark::detail
