#pragma once

#include "kernels/spmm/by_columns.hpp"
#include "kernels/spmm/by_rows.hpp"

namespace sparsemark {

/// The tuned product Y = αAX + βY with several vectors, which are the columns of two rank-2 Views. `Layout` is theirs:
/// Kokkos::LayoutRight or Kokkos::LayoutLeft. A plan serves one product at a time, with any number of vectors.
template <class Matrix, class Layout>
class Spmm {
  static constexpr bool by_rows = std::is_same_v<Layout, Kokkos::LayoutRight>;
  static_assert(by_rows || std::is_same_v<Layout, Kokkos::LayoutLeft>);

 public:
  using Space = typename Matrix::Space;
  using Scalar = typename Matrix::Scalar;
  template <class T>
  using Vectors = Kokkos::View<T**, Layout, typename Space::memory_space, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

  Spmm(const Space& space, const Matrix& a) : plan_(space, a) {}

  /// Queued on `space`. X and Y must not overlap. With β = 0, Y may hold anything.
  void apply(const Space& space, Scalar alpha, Vectors<const Scalar> x, Scalar beta, Vectors<Scalar> y) const {
    detail::require_length("a column of x", x.extent(0), plan_.matrix().cols);
    detail::require_length("a column of y", y.extent(0), plan_.matrix().rows);
    detail::require_length("a row of y", y.extent(1), x.extent(1));
    const auto stride = [](const auto& view) { return static_cast<std::int64_t>(view.stride(by_rows ? 0 : 1)); };
    plan_.multiply(space, {alpha, x.data(), stride(x), beta, y.data(), stride(y), static_cast<int>(x.extent(1))});
  }

  /// Takes the values of a matrix with the same pattern. Call it also after changing values in place.
  void update_values(const Space& space, typename Matrix::Input values) { plan_.update_values(space, values); }

  /// The least that a product with so many vectors and β = 0 must move.
  std::int64_t moved_bytes(int vectors) const {
    const std::int64_t of_a_vector = (plan_.matrix().rows + plan_.matrix().cols) * sizeof(Scalar);
    return detail::divide_up(vectors, plan_.vectors_a_pass) * (plan_.moved_bytes() - of_a_vector) +
           vectors * of_a_vector;
  }
  std::string description() const { return plan_.description(); }
  std::string gains_from() const { return plan_.gains_from(); }

 private:
  std::conditional_t<by_rows, detail::SpmmByRows<Matrix>, detail::SpmmByColumns<Matrix>> plan_;
};

}  // namespace sparsemark
