#pragma once

#include <optional>
#include <tuple>
#include <vector>

#include "harness/gemm_variant.hpp"
#include "harness/precision.hpp"
#include "harness/variants.hpp"

namespace sparsemark::detail {

/// A library's own CG. It is given the inverse of the diagonal, or an empty vector for no preconditioner.
template <class T>
using PeerCgVariant =
    Variant<std::unique_ptr<BasicCgSolver<T>>(const device::BasicMatrix<T>&, const device::BasicVector<T>&)>;

/// A library's variants in one precision. Each product also gives a textbook CG, with the vector calls.
template <class T>
struct Offer {
  std::vector<BasicSpmvVariant<T>> spmv;
  std::optional<BasicVectorVariant<T>> vector{};  ///< without it, that CG takes our vector kernels
  std::vector<PeerCgVariant<T>> cg{};             ///< beside the textbook ones
  std::optional<GemmVariant<T>> gemm{};
  std::optional<BasicVectorVariant<T>> vector_in_cg{};  ///< if that CG is faster with these than with `vector`
};

/// A library that we are measured against.
struct Peer {
  std::string name;
  std::function<std::string()> version;  ///< needs the device running
  std::tuple<Offer<double>, Offer<float>> offers;
};

/// Those in this build.
std::vector<Peer> peers();

Peer kokkos_kernels_peer();
Peer cusparse_peer();
Peer hipsparse_peer();
Peer mkl_peer();

}  // namespace sparsemark::detail
