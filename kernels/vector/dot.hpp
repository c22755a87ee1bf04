#pragma once

#include "kernels/launch/elements.hpp"
#include "kernels/portability/runtime.hpp"

namespace sparsemark {
namespace detail {

/// Moves two values an element.
template <class Space, class T>
struct DotTerm {
  using At = Elements<Space, T>;

  const T* x;
  const T* y;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const At& at, typename At::Values* sums) const {
    sums[0] += at(x) * at(y);
  }
};

}  // namespace detail

/// The dot product, with its scratch memory. Make one and keep it: allocating takes longer than most products.
template <class Space, class Scalar>
class Dot {
 public:
  using Input = Vector<Space, const Scalar>;

  explicit Dot(const Space& space) : reduction_(space), result_("sparsemark::dot") {}

  /// Waits for x·y. The same vectors give the same bits on the same device and thread count.
  Scalar operator()(const Space& space, Input x, Input y) const {
    detail::require_length("x", x.size(), y.size());
    detail::sum_elements<1>(
        space, "sparsemark::dot", reduction_, y.size(), detail::DotTerm<Space, Scalar>{x.data(), y.data()},
        detail::StoreSums<Scalar>{result_.data()}, detail::teams_for_lone_pass<Scalar>(space, y.size()));
    if (detail::on_gpu<Space>) space.fence();
    return result_();
  }

 private:
  detail::Reduction<Space, Scalar> reduction_;
  Kokkos::View<Scalar, detail::PinnedSpace<Space>> result_;
};

}  // namespace sparsemark
