#include "harness/device/space.hpp"
#include "kernels/vector/axpy.hpp"
#include "kernels/vector/dot.hpp"
#include "operations/vector/operation.hpp"

namespace sparsemark::detail {
namespace {

template <class Space, class T = double>
class OwnVectors : public VectorOperation<T> {
 public:
  explicit OwnVectors(std::int64_t length) : n_(length) {}

  T dot(const T* x, const T* y) override { return dot_(space_, Input(x, n_), Input(y, n_)); }
  void axpy(T alpha, const T* x, T* y) override {
    sparsemark::axpy(space_, alpha, Input(x, n_), Vector<Space, T>(y, n_));
  }
  void xpby(const T* x, T beta, T* y) override { axpby(space_, n_, T(1), x, beta, y); }
  void copy(const T* x, T* y) override { xpby(x, 0, y); }

 private:
  using Input = Vector<Space, const T>;

  Space space_;
  std::int64_t n_;
  Dot<Space, T> dot_{space_};
};

template <class T>
void offer(Registry& registry) {
  registry.add(own_vector_variant<T>());
}

}  // namespace

template <class T>
VectorVariant<T> own_vector_variant() {
  return {"tuned", "sparsemark's vector kernels", factory<OwnVectors<device::Space, T>>};
}

std::unique_ptr<VectorOperation<double>> host_vector_operators(std::int64_t length) {
  return std::make_unique<OwnVectors<device::HostSpace>>(length);
}

template <class T>
void multiply_elements(std::int64_t length, const T* x, const T* y, T* z) {
  multiply(device::Space(), length, x, y, z);
}

Provider vector_operation() { return {{offer<double>, offer<float>}}; }

template VectorVariant<double> own_vector_variant();
template VectorVariant<float> own_vector_variant();
template void multiply_elements(std::int64_t, const double*, const double*, double*);
template void multiply_elements(std::int64_t, const float*, const float*, float*);

}  // namespace sparsemark::detail
