#pragma once

#include <string>
#include <vector>

#include "kernels/spmv/packed/panel.hpp"
#include "kernels/spmv/row_statistics.hpp"

namespace sparsemark::detail {

/// Reads of x that fall anywhere are fast only while x stays in the last cache. A longer x is taken a panel at a time,
/// if the rows have enough entries to pay for passing over y again.
template <class Space, class Scalar>
int count_panels(const RowStatistics& a) {
  const std::int64_t panels = divide_up(a.cols * sizeof(Scalar), Shape<Space>::panel_bytes);
  return panels > 1 && a.scattered > 0.8 && a.entries >= 4 * panels * a.rows ? static_cast<int>(panels) : 1;
}

/// A copy of the matrix in the layout that packed/layout.hpp describes, built on the device. Made for GPUs.
template <class Matrix>
class Packed : public SpmvBase<Packed<Matrix>, Matrix> {
 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;

  Packed(const Space& space, const Matrix& a) : Packed(space, a, row_statistics(space, checked(a))) {}

  Packed(const Space& space, const Matrix& a, const RowStatistics& statistics)
      : Packed(space, a, count_panels<Space, Scalar>(statistics), 2 * statistics.long_row_entries <= a.entries()) {}

  Packed(const Space& space, const Matrix& a, int panels, bool staged) : SpmvBase<Packed, Matrix>(a), staged_(staged) {
    const std::int64_t width = greater<std::int64_t>(divide_up(a.cols, panels), 1);
    for (int p = 0; p == 0 || p * width < a.cols; ++p) panels_.emplace_back(space, a, p * width, (p + 1) * width);
  }

  void update_values(const Space& space, typename Matrix::Input values) {
    SpmvBase<Packed, Matrix>::update_values(space, values);
    for (auto& panel : panels_) panel.update_values(space, values.data());
  }

  void run(const Space& space, const Product<Scalar>& product) const { run(space, product, Launcher<Space>{space}); }

  template <class Launch>
  void run(const Space& space, Product<Scalar> product, const Launch& launch) const {
    for (const auto& panel : panels_) {
      staged_ ? panel.template run<true>(space, product, launch) : panel.template run<false>(space, product, launch);
      product = {product.alpha, product.x, 1, product.y};
    }
  }

  /// The items of the one launch that can also sum x·Ax, or 0 if there is none.
  std::int64_t fusing_items() const { return panels_.size() == 1 ? panels_[0].chunks() : 0; }

  bool reads_csr() const { return false; }

  std::int64_t moved_bytes() const {
    std::int64_t bytes = this->vector_bytes() + 2 * (panels_.size() - 1) * this->matrix().rows * sizeof(Scalar);
    for (const auto& panel : panels_) bytes += panel.moved_bytes();
    return bytes;
  }

  std::string description() const {
    std::int64_t stored = 0;
    std::int64_t wide = 0;
    for (const auto& panel : panels_) {
      stored += chunk_entries * panel.chunks();
      wide += chunk_entries * panel.wide_chunks();
    }
    return "packed" + share_text(stored - wide, stored, "16-bit") + share_text(wide, stored, "32-bit") +
           share_text(stored - this->matrix().entries(), stored, "padding") +
           (panels_.size() > 1 ? ", in " + std::to_string(panels_.size()) + " panels" : "");
  }

 private:
  bool staged_;
  std::vector<PackedPanel<Matrix>> panels_;
};

}  // namespace sparsemark::detail
