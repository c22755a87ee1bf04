#pragma once
// The coded layout is DIA with a dictionary, as CSR-VI (Kourtis et al., 2008) is CSR with one. Its entries are whole
// rows: a stencil with constant coefficients has only a few different ones, so the product reads one byte a row.
// A CPU does better with slices that share their values, since it would have to gather them from the table.

#include <cmath>
#include <optional>

#include "kernels/spmv/diagonals.hpp"

namespace sparsemark::detail {

template <class Scalar>
struct CodedArrays {
  std::int64_t rows;
  const std::int32_t* distances;  ///< ascending
  int diagonals;
  int reach;  ///< the furthest from 0
  std::uint8_t* codes;
  Scalar* table;  ///< for each code, its value on each diagonal
};

/// Nearly all that a GPU thread reads is in a cache, so it takes four rows to keep enough of x on its way.
template <class Space, class Scalar>
struct MultiplyCoded {
  static constexpr int width = Shape<Space>::gpu ? 4 : Shape<Space>::slice_rows_per_thread;
  using Values = Pack<Space, Scalar, width>;

  struct Term {
    Values entries;
    Values x;
  };

  CodedArrays<Scalar> a;
  Product<Scalar> product;

  /// Also adds to x·y, if `dot` is given.
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item, Values* dot = nullptr) const {
    const std::int64_t row = Values::first_of(item);
    const std::uint32_t mask = Values::mask_before(row, a.rows);
    const bool inside = row >= a.reach && row + a.reach + (width - 1) * Values::stride < a.rows;
    Values y = inside ? row_sums(row) : Values::broadcast(NAN);
    if (std::isnan(y.sum())) y = sums_past_gaps(row);
    y = y * product.alpha;
    if (product.beta != 0) y += Values::load(product.addend, row, mask) * product.beta;
    y.store(product.y, row, mask);
    if (dot != nullptr) *dot += y * Values::load(product.x, row, mask);
  }

  KOKKOS_FORCEINLINE_FUNCTION Values row_sums(std::int64_t row) const {
    int first[width];
    SPARSEMARK_UNROLL
    for (int i = 0; i < width; ++i) first[i] = a.codes[row + i * Values::stride] * a.diagonals;
    const auto term = [&](int d) {
      const Scalar* const x = product.x + row + read_unchanging(a.distances + d);
      Scalar entries[width];
      Scalar elements[width];
      SPARSEMARK_UNROLL
      for (int i = 0; i < width; ++i) {
        entries[i] = read_unchanging(a.table + first[i] + d);
        elements[i] = read_unchanging(x + i * Values::stride);
      }
      return Term{Values::from_array(&entries[0]), Values::from_array(&elements[0])};
    };
    Values sum = Values::broadcast(0);
    int d = a.diagonals % 2;
    if (d == 1) {
      const auto [entries, x] = term(0);
      sum = entries * x;
    }
    SPARSEMARK_ROLLED
    for (; d < a.diagonals; d += 2) {
      const auto [entries, x] = term(d);
      const auto [next_entries, next_x] = term(d + 1);
      sum += entries * x;
      sum += next_entries * next_x;
    }
    return sum;
  }

  /// For rows whose diagonals run out of the matrix, or where a gap has met an infinity or a NaN.
  KOKKOS_FORCEINLINE_FUNCTION Values sums_past_gaps(std::int64_t first) const {
    Scalar sums[width] = {};
    SPARSEMARK_UNROLL
    for (int i = 0; i < width; ++i) {
      const std::int64_t row = first + i * Values::stride;
      SPARSEMARK_ROLLED
      for (int d = 0; d < a.diagonals && row < a.rows; ++d) {
        const Scalar value = a.table[a.codes[row] * a.diagonals + d];
        if (!is_gap(value)) sums[i] += value * product.x[row + a.distances[d]];
      }
    }
    return Values::from_array(&sums[0]);
  }
};

/// The passes that make the dictionary. A row's code is the slot that the hash of its entries takes in a table.
template <class Matrix>
struct EncodeRows {
  using Scalar = typename Matrix::Scalar;
  static constexpr int slots = 256;
  enum Pass { take_slots, check };

  CsrArrays<Matrix> a;
  CodedArrays<Scalar> layout;
  std::uint64_t* hashes;  ///< for each slot; then one that is set on a failure
  Pass pass;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    if (!(pass == take_slots ? take_slot(row) : is_in_table(row))) hashes[slots] = 1;
  }

  /// Calls `visit(diagonal, value)` for each entry.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void visit_row(std::int64_t row, const Visit& visit) const {
    int d = -1;
    for (auto j = a.begin(row); j < a.end(row); ++j) {
      d = diagonal_at(layout.distances, layout.diagonals, static_cast<std::int64_t>(a.columns[j]) - row, d + 1);
      visit(d, as_stored(a.values[j]));
    }
  }

  /// The first row to take a slot fills its part of the table.
  KOKKOS_FUNCTION bool take_slot(std::int64_t row) const {
    std::uint64_t hash = 0;
    visit_row(row, [&](int d, double value) {
      std::uint64_t bits = 0;
      memcpy(&bits, &value, sizeof bits);
      bits = ((bits ^ bits >> 32) + d + 1) * 0x9e3779b97f4a7c15;
      hash += (bits ^ bits >> 29) * (2 * d + 1) * 0xd6e8feb86659fd93;
    });
    hash |= 1;
    const volatile std::uint64_t* const fresh = hashes;
    for (int tries = 0; tries < slots; ++tries) {
      const int slot = static_cast<int>((hash >> 56) + tries) % slots;
      // A 0 from the nearest cache may be stale, so it is read again before the atomic.
      const std::uint64_t seen = hashes[slot] != 0 ? hashes[slot] : fresh[slot];
      const auto held = seen != 0 ? seen : Kokkos::atomic_compare_exchange(hashes + slot, std::uint64_t{0}, hash);
      if (held == 0) {
        Scalar* const values = layout.table + slot * layout.diagonals;
        for (int d = 0; d < layout.diagonals; ++d) values[d] = -Scalar(0);
        visit_row(row, [&](int d, Scalar value) { values[d] = value; });
      }
      layout.codes[row] = static_cast<std::uint8_t>(slot);
      if (held == 0 || held == hash) return true;
      if (fresh[slots] != 0) break;
    }
    return false;
  }

  /// False for a column that is given twice, a NaN, or two rows with one hash.
  KOKKOS_FUNCTION bool is_in_table(std::int64_t row) const {
    const Scalar* const values = layout.table + layout.codes[row] * layout.diagonals;
    std::uint32_t due = 0;
    for (int d = 0; d < layout.diagonals; ++d) due |= is_gap(values[d]) ? 0 : 1U << d;
    bool same = true;
    visit_row(row, [&](int d, Scalar value) {
      same = same && (due >> d & 1U) != 0 && values[d] == value;
      due &= ~(1U << d);
    });
    return same && due == 0;
  }
};

template <class Matrix>
class Coded : public SpmvBase<Coded<Matrix>, Matrix> {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  /// Empty unless the square matrix has at most 256 different rows, on diagonals that are few and half full.
  static std::optional<Coded> make(const Space& space, const Matrix& a) {
    const std::vector<std::int32_t> distances = find_diagonals(space, checked(a), INT32_MIN);
    if (distances.empty() || static_cast<std::int64_t>(distances.size()) * a.rows > 2 * a.entries())
      return std::nullopt;
    Coded plan(space, a, distances);
    return plan.take_values(space, a.values) ? std::optional(plan) : std::nullopt;
  }

  /// Returns false, and must not be run again, if the new values make too many different rows.
  [[nodiscard]] bool take_values(const Space& space, typename Matrix::Input values) {
    using Encode = EncodeRows<Matrix>;
    SpmvBase<Coded, Matrix>::update_values(space, values);
    const auto hashes = allocate<Space, std::uint64_t>("row_hashes", Encode::slots + 1);
    Kokkos::deep_copy(space, hashes, 0);
    for (const auto pass : {Encode::take_slots, Encode::check}) {
      for_each(space, "sparsemark::coded::encode", arrays_.rows,
               Encode{CsrArrays<Matrix>(this->matrix()), arrays_, hashes.data(), pass});
      if (read_element(space, hashes, Encode::slots) != 0) return false;
    }
    return true;
  }
  void update_values(const Space& space, typename Matrix::Input values) = delete;

  void run(const Space& space, const Product<Scalar>& product) const { run(space, product, Launcher<Space>{space}); }

  template <class Launch>
  void run(const Space& space, const Product<Scalar>& product, const Launch& launch) const {
    launch("sparsemark::coded", even_split(space, fusing_items()), MultiplyCoded<Space, Scalar>{arrays_, product});
  }

  std::int64_t fusing_items() const { return MultiplyCoded<Space, Scalar>::Values::items(arrays_.rows); }
  std::int64_t moved_bytes() const { return bytes_of(codes_) + this->vector_bytes(); }
  std::string description() const {
    return "coded, " + std::to_string(arrays_.diagonals) + " diagonals, with repeated values";
  }
  bool reads_csr() const { return false; }
  std::string gains_from() const { return "repeated values"; }

 private:
  Coded(const Space& space, const Matrix& a, const std::vector<std::int32_t>& distances)
      : SpmvBase<Coded, Matrix>(a),
        distances_(to_array(space, "distances", distances)),
        codes_(allocate<Space, std::uint8_t>("row_codes", a.rows)),
        table_(allocate<Space, Scalar>("coded_rows", EncodeRows<Matrix>::slots * distances.size())),
        arrays_{a.rows,
                distances_.data(),
                static_cast<int>(distances.size()),
                std::max(-distances.front(), distances.back()),
                codes_.data(),
                table_.data()} {}

  Array<Space, std::int32_t> distances_;
  Array<Space, std::uint8_t> codes_;
  Array<Space, Scalar> table_;
  CodedArrays<Scalar> arrays_;
};

}  // namespace sparsemark::detail
