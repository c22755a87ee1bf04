#pragma once

#include <string>

#include "kernels/spmv/long_rows.hpp"
#include "kernels/spmv/row_statistics.hpp"
#include "kernels/spmv/sliced/fill.hpp"
#include "kernels/spmv/sliced/multiply.hpp"
#include "kernels/spmv/sliced/order.hpp"
#include "kernels/spmv/sliced/shared_values.hpp"
#include "kernels/spmv/sliced/survey.hpp"

namespace sparsemark::detail {

/// A copy of the matrix in the layout that sliced/layout.hpp describes, built on the device.
template <class Matrix>
class Sliced : public SpmvBase<Sliced<Matrix>, Matrix> {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;
  static constexpr int height = Shape<Space>::slice_height;

  Sliced(const Space& space, const Matrix& a) : Sliced(space, a, row_statistics(space, checked(a))) {}

  Sliced(const Space& space, const Matrix& a, const RowStatistics& statistics)
      : SpmvBase<Sliced, Matrix>(a),
        long_row_entries_(statistics.long_row_entries),
        rows_(choose_order(space, a, a.entries() - long_row_entries_, statistics.on_diagonals)),
        slices_(allocate<Space, Slice>("slices", divide_up(a.rows, height))) {
    const CsrArrays<Matrix> csr(a);
    const bool past_l2 = a.entries() * std::int64_t{sizeof(Scalar)} > std::int64_t{space.concurrency()} << 20;
    for_each_with_lanes(space, "sparsemark::sliced::survey", slices_.size(), Shape<Space>::max_lanes,
                        SurveySlice<Matrix>{csr, rows_.order, slices_.data(),
                                            !rows_.order.sorted() && statistics.on_diagonals > 0.1, past_l2});
    if (!rows_.order.sorted()) find_repeats(space, csr, slices_);
    stored_values_ = height * place_steps(space, slices_, true);
    diagonals_ = allocate<Space, Diagonal>("diagonals", place_steps(space, slices_, false, Coding::diagonal));
    narrow_ = allocate<Space, std::uint16_t>("narrow", height * place_steps(space, slices_, false, Coding::narrow));
    wide_ = allocate<Space, std::int32_t>("wide", height * place_steps(space, slices_, false, Coding::wide));
    if (!Shape<Space>::balances_itself) shares_ = share_slices(space, slices_, stored_values_ / height);
    steps_ = count_steps(space, slices_);
    fill_indices(space, split(space), csr, arrays());
    if (statistics.repeated > 0.5) values_ = share_values(space, csr, arrays(), stored_values_);
    shared_ = values_.size() > 0;
    if (!shared_) {
      values_ = allocate<Space, Scalar>("sliced_values", stored_values_);
      fill_values(space, split(space), csr, arrays());
    }
    if (long_row_entries_ > 0) long_rows_ = find_long_rows(space, a);
  }

  void update_values(const Space& space, typename Matrix::Input values) {
    SpmvBase<Sliced, Matrix>::update_values(space, values);
    if (!shared_) return fill_values(space, split(space), CsrArrays<Matrix>(this->matrix()), arrays());
    space.fence();  // The new values may not repeat as the old did, so the layout is made afresh.
    *this = Sliced(space, this->matrix());
  }

  void run(const Space& space, const Product<Scalar>& product) const {
    if constexpr (!Shape<Space>::gpu) {
      if (long_row_entries_ > 0) return run_beside_pieces(space, product);
    }
    run(space, product, Launcher<Space>{space});
    finish_rows(space, product);
  }

  /// Only the slices.
  template <class Launch>
  void run(const Space& space, const Product<Scalar>& product, const Launch& launch) const {
    const bool large = this->streams();
    const auto most = [&](std::int64_t steps) { return 2 * steps * height > stored_values_; };
    const bool square = this->matrix().rows == this->matrix().cols;
    const Streaming streaming{large && product.beta == 0, large && square && !most(steps_.diagonal)};
    const Split chunks = in_chunks<Space>(split(space), work_bytes());
    if (shared_ || is_cached(chunks.teams)) {
      launch("sparsemark::sliced", chunks, MultiplySlots<Space, Scalar, false, true>{arrays(), product, streaming});
    } else if (most(steps_.triples)) {
      launch("sparsemark::sliced", chunks,
             MultiplySlots<Space, Scalar, Shape<Space>::gpu>{arrays(), product, streaming});
    } else {
      launch("sparsemark::sliced", chunks, MultiplySlots<Space, Scalar, false>{arrays(), product, streaming});
    }
  }

  /// Adds the long rows, after a kernel on the slices has written every row.
  void finish_rows(const Space& space, const Product<Scalar>& product) const {
    if (long_row_entries_ == 0) return;
    for_each(space, "sparsemark::long_rows",
             in_chunks<Space>(shared_split(space, long_rows_.items(), long_rows_.shares),
                              long_row_entries_ * (sizeof(Scalar) + 4)),
             long_rows_.multiply(this->matrix(), {product.alpha, product.x, 1, product.y}));
  }

  /// Long rows are finished in a later launch than the others, too late for a sum in the first.
  std::int64_t fusing_items() const { return long_row_entries_ == 0 ? items() : 0; }

  bool reads_csr() const { return long_row_entries_ > 0; }

  std::int64_t moved_bytes() const {
    return bytes_of(slices_) + bytes_of(values_) + bytes_of(diagonals_) + bytes_of(narrow_) + bytes_of(wide_) +
           bytes_of(rows_.storage) + long_row_entries_ * (sizeof(Scalar) + sizeof(typename Matrix::Column)) +
           long_rows_.bookkeeping_bytes() + this->vector_bytes();
  }

  std::string description() const {
    const std::int64_t stored = stored_values_ + long_row_entries_;
    std::string text = "sliced";
    for (const auto& [steps, what] : {std::pair{steps_.diagonal, "diagonal"}, std::pair{steps_.narrow, "16-bit"},
                                      std::pair{steps_.wide, "32-bit"}, std::pair{steps_.triples, "in triples"}}) {
      text += share_text(steps * height, stored, what);
    }
    text += share_text(long_row_entries_, stored, "in long rows");
    text += share_text(stored - this->matrix().entries(), stored, "padding");
    if (rows_.order.sorted()) text += ", sorted in windows of " + std::to_string(rows_.order.window);
    if (shared_) text += ", with repeated values";
    return text;
  }

  std::string gains_from() const { return shared_ ? "repeated values" : ""; }

 protected:
  SlicedArrays<Scalar> arrays() const {
    return {rows_.order, slices_.data(), values_.data(), diagonals_.data(), narrow_.data(), wide_.data()};
  }

  Split split(const Space& space) const { return shared_split(space, items(), shares_); }

 private:
  /// A CPU's threads go on from the slices to the long rows' pieces. Unless the long rows are many, the caller adds
  /// those up alone, and there is no second launch.
  void run_beside_pieces(const Space& space, const Product<Scalar>& product) const {
    const LongRows<Matrix>& rows = long_rows_;
    const Split pieces = in_chunks<Space>(shared_split(space, rows.items(), rows.shares), work_bytes());
    const SumPieces<Matrix> sum{CsrArrays<Matrix>(this->matrix()), rows.pieces.data(), product.x, rows.sums.data(),
                                is_cached(pieces.teams)};
    run(space, product, [&](std::string_view label, const Split& slices, const auto& body) {
      for_each_of_two(space, label, slices, body, pieces, sum);
    });
    for_each(space, "sparsemark::long_rows",
             unless_small<Space>(even_split(space, rows.rows.size()), bytes_of(rows.rows) + bytes_of(rows.sums)),
             AddPieces<Scalar>{rows.rows.data(), rows.sums.data(), product.alpha, product.y});
  }

  /// Shared values take time although they are not moved.
  std::int64_t work_bytes() const { return moved_bytes() + (shared_ ? stored_values_ * 4 : 0); }

  bool is_cached(int threads) const {
    const bool in_l3 = !Shape<Space>::gpu && HostStreams::asks_far && !this->streams();
    return in_l3 || moved_bytes() < threads * Shape<Space>::cached_bytes;
  }

  std::int64_t items() const { return slices_.size() * (height / Shape<Space>::slice_rows_per_thread); }

  std::int64_t long_row_entries_;
  SortedRows<Space> rows_;
  Array<Space, Slice> slices_;
  Array<Space, Scalar> values_;
  Array<Space, Diagonal> diagonals_;
  Array<Space, std::uint16_t> narrow_;
  Array<Space, std::int32_t> wide_;
  Array<Space, std::int64_t> shares_;
  LongRows<Matrix> long_rows_;
  StepCounts steps_;
  std::int64_t stored_values_ = 0;  ///< with the padding, and before any are shared
  bool shared_ = false;
};

}  // namespace sparsemark::detail
