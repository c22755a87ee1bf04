#pragma once

#include "kernels/distributed/halo.hpp"
#include "kernels/vector/axpy.hpp"
#include "kernels/vector/dot.hpp"

namespace sparsemark::detail {

/// y[rows[i]] += sums[i], which can also add to x·y.
struct AddBorder {
  /// One running sum, in the form that a Reduction takes.
  struct Part {
    double value;

    KOKKOS_FUNCTION static Part broadcast(double start) { return {start}; }
    KOKKOS_FUNCTION double sum() const { return value; }
  };

  const std::int32_t* rows;
  const double* sums;
  const double* x;
  double* y;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const { y[rows[i]] += sums[i]; }
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i, Part* dot) const {
    dot->value += x[rows[i]] * sums[i];
    (*this)(i);
  }
};

/// One rank's rows of y = Ax. The interior is the square block on the rank's own columns, and is multiplied while the
/// halo travels. The border is the rest, on the ghosts, for those rows alone that have such entries.
///
/// Both blocks offer `multiply(x, y)` and `moved_bytes()`. The interior also offers `multiply_dot(x, y, result)`, which
/// leaves x·y where the device can write, and `dot_bytes()`, which that moves besides.
template <class Space, class Block>
class SplitProduct {
 public:
  SplitProduct(const Space& space, Block& interior, Block& border, const std::vector<std::int32_t>& border_rows,
               Halo<Space> halo)
      : space_(space),
        interior_(interior),
        border_(border),
        halo_(std::move(halo)),
        rows_(indices_on(space, "border_rows", border_rows)),
        sums_(zero_vector<Space, double>(space, "border_sums", rows_.size())),
        reduction_(space),
        dots_("sparsemark::product_dots", 2) {}

  /// The last of it is queued, not waited for.
  void multiply(const double* x, double* y) {
    halo_.exchange(space_, x, [&] { interior_.multiply(x, y); });
    if (rows_.size() == 0) return;
    border_.multiply(halo_.ghosts(), sums_.data());
    for_each(space_, "sparsemark::border", even_split(space_, rows_.size()),
             AddBorder{rows_.data(), sums_.data(), x, y});
  }

  /// Also waits, and returns this rank's part of x·y.
  double multiply_dot(const double* x, double* y) {
    halo_.exchange(space_, x, [&] { interior_.multiply_dot(x, y, dots_.data()); });
    if (rows_.size() > 0) {
      border_.multiply(halo_.ghosts(), sums_.data());
      reduction_.template sum<AddBorder::Part, 1>(
          space_, "sparsemark::border_dot", even_split(space_, rows_.size(), reduction_.max_teams),
          AddBorder{rows_.data(), sums_.data(), x, y}, StoreSum<double>{dots_.data() + 1});
    }
    space_.fence();
    return dots_(0) + dots_(1);
  }

  /// A border row is listed, its sum is read, and its y is read and written.
  double moved_bytes() const {
    const double border = rows_.size() == 0 ? 0 : border_.moved_bytes() + 28.0 * rows_.size();
    return interior_.moved_bytes() + border + halo_.moved_bytes();
  }
  double dot_bytes() const { return interior_.dot_bytes() + 8.0 * rows_.size(); }

 private:
  Space space_;
  Block& interior_;
  Block& border_;
  Halo<Space> halo_;
  Array<Space, std::int32_t> rows_;
  Array<Space, double> sums_;
  Reduction<Space, double> reduction_;
  Kokkos::View<double*, PinnedSpace<Space>> dots_;
};

}  // namespace sparsemark::detail
