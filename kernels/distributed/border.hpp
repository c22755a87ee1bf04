#pragma once

#include "kernels/distributed/halo.hpp"
#include "kernels/spmv/any_plan.hpp"
#include "kernels/vector/axpy.hpp"

namespace sparsemark::detail {

/// y[rows[i]] += α sums[i], which can also add to x·y.
struct AddBorder {
  const std::int32_t* rows;
  const double* sums;
  double alpha;
  const double* x;
  double* y;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const { y[rows[i]] += alpha * sums[i]; }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i, ScalarPart* dot) const {
    dot->value += alpha * x[rows[i]] * sums[i];
    (*this)(i);
  }
};

/// A Border as a matrix with a column for each ghost, and a row for each row that has such entries.
template <class Space>
class HaloBorder : public Border<double> {
 public:
  HaloBorder(const Space& space, Communicator& ranks, HaloPlan halo, std::unique_ptr<AnyPlan<Space, double>> entries,
             const std::vector<std::int32_t>& rows, std::vector<BorderEntry> listed)
      : space_(space),
        ranks_(ranks),
        halo_(space, ranks, std::move(halo)),
        entries_(std::move(entries)),
        rows_(to_array(space, "border_rows", rows)),
        sums_(zero_vector<Space, double>(space, "border_sums", rows_.size())),
        reduction_(space),
        listed_(std::move(listed)) {}

  Communicator& ranks() override { return ranks_; }
  void exchange(const double* x, const std::function<void()>& meanwhile) override {
    halo_.exchange(space_, x, meanwhile);
  }

  void add(double alpha, const double* x, double* y, double* dot) override {
    entries_->apply(space_, {1, halo_.ghosts().data(), 0, sums_.data()});
    const AddBorder body{rows_.data(), sums_.data(), alpha, x, y};
    if (dot == nullptr) return for_each(space_, "sparsemark::border", even_split(space_, rows_.size()), body);
    reduction_.template sum<ScalarPart, 1>(space_, "sparsemark::border_dot",
                                           even_split(space_, rows_.size(), reduction_.max_teams), body,
                                           StoreSums<double>{dot});
  }

  const std::vector<BorderEntry>& entries() const override { return listed_; }
  std::vector<double> ghosts() const override { return to_vector(space_, halo_.ghosts()); }

  /// A row is listed, its sum is read, and its y is read and written.
  std::int64_t moved_bytes() const override {
    return entries_->moved_bytes() + 28 * rows_.size() + halo_.moved_bytes();
  }

 private:
  Space space_;
  Communicator& ranks_;
  Halo<Space> halo_;
  std::unique_ptr<AnyPlan<Space, double>> entries_;
  Array<Space, std::int32_t> rows_;
  Array<Space, double> sums_;
  Reduction<Space, double> reduction_;
  std::vector<BorderEntry> listed_;
};

}  // namespace sparsemark::detail
