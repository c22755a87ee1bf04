#include "suites/dense/kernels.hpp"

#include <array>

#include "harness/device/space.hpp"
#include "kernels/dense/baselines.hpp"
#include "kernels/dense/batched.hpp"
#include "kernels/dense/transpose.hpp"
#include "kernels/dense/tuned.hpp"
#include "kernels/portability/copy_rows.hpp"
#include "matrices/errors.hpp"

namespace sparsemark::detail {

using device::Space;

struct GrowChains {
  const float* from;
  int steps;
  float rate;
  float* to;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item) const {
    const std::int64_t first = item * Simd<float>::size;
    Simd<float> chains[float_chains] = {};
    SPARSEMARK_UNROLL
    for (int c = 0; c < float_chains; ++c) chains[c].add_product(c + 1, load_simd(from + first));
    for (int step = 0; step < steps; ++step) {
      SPARSEMARK_UNROLL
      for (int c = 0; c < float_chains; ++c) chains[c].add_product(rate, chains[c]);
    }
    SPARSEMARK_UNROLL
    for (int c = 1; c < float_chains; ++c) chains[0].add_product(1, chains[c]);
    store_simd(to + first, chains[0]);
  }
};

void grow_float_chains(const float* from, std::int64_t count, int steps, float rate, float* to) {
  for_each(Space(), "sparsemark::float_flops", even_split(Space(), count / Simd<float>::size),
           GrowChains{from, steps, rate, to});
}

namespace {

template <class T>
GemmVariant<T> own_product(const char* name, const char* summary, void (*product)(const Space&, const Gemm<T>&)) {
  return {name, summary, [product](const Gemm<T>& gemm) {
            try {
              product(Space(), gemm);
            } catch (const PastDeviceLimit& limit) {
              throw UnsupportedInput(limit.what());
            }
          }};
}

template <class T>
class InstanceQueues : public Queues<T> {
 public:
  void copy(Queue queue, const DenseMatrix<T>& to, const DenseMatrix<const T>& from) override {
    copy_rows(on(queue), {to.values, to.stride * sizeof(T), from.values, from.stride * sizeof(T), from.cols * sizeof(T),
                          static_cast<std::size_t>(from.rows)});
  }
  void multiply(const Gemm<T>& gemm) override { gemm_tuned(on(Queue::compute), gemm); }

  void set(int mark, Queue queue) override { events_.at(mark).record(on(queue)); }
  void hold_back(Queue queue, int mark) override { events_.at(mark).hold_back(on(queue)); }
  void wait(int mark) override { events_.at(mark).wait(); }

 private:
  const Space& on(Queue queue) const { return instances_[static_cast<int>(queue)]; }

  Instances<Space> instances_{Space(), 3};
  std::array<Event<Space>, Queues<T>::marks> events_;
};

}  // namespace

template <class T>
std::vector<GemmVariant<T>> DenseKernels<T>::products() {
  return {own_product<T>("naive", "one element of C a thread", gemm_naive<Space, T>),
          own_product<T>("tiled-8", "tiles of 8 by 8 in team scratch", gemm_tiled<8, Space, T>),
          own_product<T>("tiled-16", "tiles of 16 by 16 in team scratch", gemm_tiled<16, Space, T>),
          own_product<T>("tiled-32", "tiles of 32 by 32 in team scratch", gemm_tiled<32, Space, T>),
          own_product<T>("tuned", "blocks in team scratch, and a tile of C in registers", gemm_tuned<Space, T>)};
}

template <class T>
std::unique_ptr<Queues<T>> DenseKernels<T>::make_queues() {
  return std::make_unique<InstanceQueues<T>>();
}

template <class T>
void DenseKernels<T>::add(const Batch& batch, const T* x, const T* y, T* z) {
  add_arrays(Space(), batch, x, y, z);
}

template <class T>
void DenseKernels<T>::scale(const Batch& batch, const T* factors, const T* x, T* y) {
  scale_arrays(Space(), batch, factors, x, y);
}

template <class T>
std::function<void(const T*, T*)> DenseKernels<T>::make_normalise(const Batch& batch) {
  return [normalise = Normaliser<Space, T>(batch)](const T* x, T* y) { normalise(Space(), x, y); };
}

template <class T>
void DenseKernels<T>::transpose(const Batch& batch, const T* x, T* y) {
  transpose_arrays(Space(), batch, x, y);
}

template struct DenseKernels<double>;
template struct DenseKernels<float>;

}  // namespace sparsemark::detail
