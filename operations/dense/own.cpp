#include "harness/device/space.hpp"
#include "kernels/dense/baselines.hpp"
#include "kernels/dense/tuned.hpp"
#include "matrices/errors.hpp"
#include "operations/dense/operation.hpp"

namespace sparsemark::detail {
namespace {

using device::Space;

template <class T>
void offer(Registry& registry) {
  const auto add = [&](const char* name, const char* summary, void (*product)(const Space&, const Gemm<T>&)) {
    add_gemm<T>(registry, name, summary, [product](const Gemm<T>& gemm) {
      try {
        product(Space(), gemm);
      } catch (const PastDeviceLimit& limit) {
        throw UnsupportedInput(limit.what());
      }
    });
  };
  add("naive", "one element of C a thread", gemm_naive<Space, T>);
  add("tiled-8", "tiles of 8 by 8 in team scratch", gemm_tiled<8, Space, T>);
  add("tiled-16", "tiles of 16 by 16 in team scratch", gemm_tiled<16, Space, T>);
  add("tiled-32", "tiles of 32 by 32 in team scratch", gemm_tiled<32, Space, T>);
  add("tuned", "blocks in team scratch, and a tile of C in registers", gemm_tuned<Space, T>);
}

}  // namespace

Provider dense_operation() { return {{offer<double>, offer<float>}}; }

template void gemm_tuned(const Space&, const Gemm<double>&);
template void gemm_tuned(const Space&, const Gemm<float>&);

}  // namespace sparsemark::detail
