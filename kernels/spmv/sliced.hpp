#pragma once

#include <string>

#include "kernels/launch/sum.hpp"
#include "kernels/spmv/row_statistics.hpp"
#include "kernels/spmv/sliced/fill.hpp"
#include "kernels/spmv/sliced/long_rows.hpp"
#include "kernels/spmv/sliced/multiply.hpp"
#include "kernels/spmv/sliced/order.hpp"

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
        rows_(choose_order(space, a, a.entries() - long_row_entries_)),
        slices_(allocate<Space, Slice>("slices", divide_up(a.rows, height))) {
    const CsrArrays<Matrix> csr(a);
    for_each_with_lanes(space, "sparsemark::sliced::survey", slices_.size(), Shape<Space>::max_lanes,
                        SurveySlice<Matrix>{csr, rows_.order, slices_.data()});
    values_ = allocate<Space, Scalar>("sliced_values", height * place_steps(space, slices_, true));
    diagonals_ = allocate<Space, Diagonal>("diagonals", place_steps(space, slices_, false, Coding::diagonal));
    narrow_ = allocate<Space, std::uint16_t>("narrow", height * place_steps(space, slices_, false, Coding::narrow));
    wide_ = allocate<Space, std::int32_t>("wide", height * place_steps(space, slices_, false, Coding::wide));
    if (!Shape<Space>::balances_itself) shares_ = share_slices(space, slices_, values_.size() / height);
    fill_indices(space, split(space), csr, arrays());
    fill_values(space, split(space), csr, arrays());
    if (long_row_entries_ > 0) long_rows_ = find_long_rows(space, a);
  }

  void update_values(const Space& space, typename Matrix::Input values) {
    SpmvBase<Sliced, Matrix>::update_values(space, values);
    fill_values(space, split(space), CsrArrays<Matrix>(this->matrix()), arrays());
  }

  void run(const Space& space, const Product<Scalar>& product) const {
    for_each(space, "sparsemark::sliced", split(space), Multiply{arrays(), product});
    add_long_rows(space, long_rows_, CsrArrays<Matrix>(this->matrix()), product);
  }

  /// Long rows are finished in a later launch than the others, too late for a sum in the first.
  bool can_fuse_dot() const { return long_row_entries_ == 0; }

  /// The product, then `finish(sums)` with x·y in `sums[0]`, in one launch. For a square matrix that `can_fuse_dot`.
  template <class Finish>
  void run_with_dot(const Space& space, const Product<Scalar>& product, const Summer<Space, Scalar>& summer,
                    const Finish& finish) const {
    summer.template sum<typename Multiply::Values, 1>(space, "sparsemark::sliced_dot", split(space, summer.max_teams),
                                                      Multiply{arrays(), product}, finish);
  }

  std::int64_t moved_bytes() const {
    return bytes(slices_) + bytes(values_) + bytes(diagonals_) + bytes(narrow_) + bytes(wide_) + bytes(rows_.storage) +
           long_row_entries_ * (sizeof(Scalar) + sizeof(typename Matrix::Column)) + long_rows_.bookkeeping_bytes() +
           this->vector_bytes();
  }

  std::string description() const {
    std::string text = "sliced";
    const auto share = [&](std::int64_t part, const char* what) {
      const std::int64_t stored = values_.size() + long_row_entries_;
      if (part > 0) text += ", " + std::to_string((100 * part + stored / 2) / stored) + "% " + what;
    };
    share(diagonals_.size() * height, "diagonal");
    share(narrow_.size(), "16-bit");
    share(wide_.size(), "32-bit");
    share(long_row_entries_, "in long rows");
    share(values_.size() + long_row_entries_ - this->matrix().entries(), "padding");
    if (rows_.order.sorted()) text += ", sorted in windows of " + std::to_string(rows_.order.window);
    return text;
  }

 private:
  using Multiply = MultiplySlots<Space, Scalar>;

  template <class T>
  static std::int64_t bytes(const Array<Space, T>& array) {
    return array.size() * sizeof(T);
  }

  SlicedArrays<Scalar> arrays() const {
    return {rows_.order, slices_.data(), values_.data(), diagonals_.data(), narrow_.data(), wide_.data()};
  }

  Split split(const Space& space, int max_teams = std::numeric_limits<int>::max()) const {
    Split split = even_split(space, slices_.size() * (height / Multiply::width), max_teams);
    if (shares_.size() == split.teams + std::size_t{1}) split.bounds = shares_.data();
    return split;
  }

  std::int64_t long_row_entries_;
  SortedRows<Space> rows_;
  Array<Space, Slice> slices_;
  Array<Space, Scalar> values_;
  Array<Space, Diagonal> diagonals_;
  Array<Space, std::uint16_t> narrow_;
  Array<Space, std::int32_t> wide_;
  Array<Space, std::int64_t> shares_;
  LongRows<Matrix> long_rows_;
};

}  // namespace sparsemark::detail
