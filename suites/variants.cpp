#include "suites/variants.hpp"

#include "peers/peers.hpp"

namespace sparsemark::detail {
namespace {

template <class T>
struct Tables {
  std::vector<BasicSpmvVariant<T>> spmv = own_spmv_variants<T>();
  std::vector<BasicVectorVariant<T>> vector{own_vector_variant<T>()};
  std::vector<BasicCgVariant<T>> cg = own_cg_variants<T>();

  Tables() {
    for (const Peer& peer : peers()) {
      const auto& offer = std::get<Offer<T>>(peer.offers);
      const auto calls = offer.vector_in_cg.value_or(offer.vector.value_or(own_vector_variant<T>()));
      for (const BasicSpmvVariant<T>& product : offer.spmv) {
        spmv.emplace_back(product).peer = true;
        cg.emplace_back(library_cg_variant(product, calls)).peer = true;
      }
      for (const PeerCgVariant<T>& solver : offer.cg) {
        const auto make = [solver](const device::BasicMatrix<T>& a, Preconditioner preconditioner) {
          return solver.make(a, inverse_diagonal(a, preconditioner));
        };
        cg.push_back({solver.name, solver.summary, make, true});
      }
      if (offer.vector) vector.emplace_back(*offer.vector).peer = true;
    }
  }
};

template <class T>
Tables<T>& tables() {
  static Tables<T> all;
  return all;
}

}  // namespace

template <class T>
std::vector<BasicSpmvVariant<T>>& spmv_variants() {
  return tables<T>().spmv;
}
template <class T>
std::vector<BasicVectorVariant<T>>& vector_variants() {
  return tables<T>().vector;
}
template <class T>
std::vector<BasicCgVariant<T>>& cg_variants() {
  return tables<T>().cg;
}

template std::vector<BasicSpmvVariant<double>>& spmv_variants<double>();
template std::vector<BasicSpmvVariant<float>>& spmv_variants<float>();
template std::vector<BasicVectorVariant<double>>& vector_variants<double>();
template std::vector<BasicVectorVariant<float>>& vector_variants<float>();
template std::vector<BasicCgVariant<double>>& cg_variants<double>();
template std::vector<BasicCgVariant<float>>& cg_variants<float>();

}  // namespace sparsemark::detail
