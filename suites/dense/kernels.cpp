#include "suites/dense/kernels.hpp"

#include <array>

#include "harness/device/space.hpp"
#include "kernels/dense/batched.hpp"
#include "kernels/dense/transpose.hpp"
#include "kernels/dense/tuned.hpp"
#include "kernels/portability/copy_rows.hpp"

namespace sparsemark::detail {

using device::Space;

// operations/dense/own.cpp compiles these.
extern template void gemm_tuned(const Space&, const Gemm<double>&);
extern template void gemm_tuned(const Space&, const Gemm<float>&);

namespace {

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
