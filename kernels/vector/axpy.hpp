#pragma once

#include "kernels/launch/elements.hpp"

namespace sparsemark {
namespace detail {

/// A functor, because nvcc calls a lambda through a pointer when it runs on the host.
template <class Space, class T>
struct Axpby {
  T alpha;
  const T* x;
  T beta;
  T* y;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Elements<Space, T>& at) const {
    if (beta == 0) return at.store(y, at(x) * alpha);
    at.store(y, at(x) * alpha + at(y) * beta);
  }
};

/// For β = 1, with half the arithmetic, which is what bounds a CPU in its first cache.
template <class Space, class T>
struct Axpy {
  T alpha;
  const T* x;
  T* y;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Elements<Space, T>& at) const {
    at.store(y, at(x) * alpha + at(y));
  }
};

/// y = αx + βy. With β = 0, y is not read, so it may hold anything.
template <class Space, class T>
void axpby(const Space& space, std::int64_t length, T alpha, const T* x, T beta, T* y) {
  for_elements<T>(space, "sparsemark::axpby", length, Axpby<Space, T>{alpha, x, beta, y},
                  teams_for_lone_pass<T>(space, length));
}

/// z = x ∘ y, element by element.
template <class Space, class T>
static void multiply(const Space& space, std::int64_t length, const T* x, const T* y, T* z) {
  using At = Elements<Space, T>;
  for_elements<T>(
      space, "sparsemark::multiply", length, KOKKOS_LAMBDA(const At& at) { at.store(z, at(x) * at(y)); });
}

/// A zeroed vector whose pages lie where the vector kernels will read them.
template <class Space, class T>
static Array<Space, T> zero_vector(const Space& space, const std::string& label, std::int64_t length) {
  using At = Elements<Space, T>;
  auto vector = allocate<Space, T>(label, length);
  T* const data = vector.data();
  place_elements<T>(
      space, "sparsemark::zero", length, KOKKOS_LAMBDA(const At& at) { at.store(data, At::Values::broadcast(0)); });
  return vector;
}

}  // namespace detail

/// y += αx, queued on `space`. Moves three values an element.
template <class Space, class X, class Y>
void axpy(const Space& space, typename Y::value_type alpha, const X& x, const Y& y) {
  using T = typename Y::value_type;
  detail::require_length("x", x.size(), y.size());
  const detail::Axpy<Space, T> body{alpha, Vector<Space, const T>(x).data(), Vector<Space, T>(y).data()};
  detail::for_elements<T>(space, "sparsemark::axpby", y.size(), body, detail::teams_for_lone_pass<T>(space, y.size()));
}

}  // namespace sparsemark
