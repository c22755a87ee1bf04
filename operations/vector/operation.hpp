#pragma once
// Dot and axpy, with the other calls that a textbook solver needs.

#include "harness/device/device.hpp"
#include "harness/verify.hpp"
#include "operations/registry.hpp"

namespace sparsemark::detail {

/// For vectors of the length given to the factory.
template <class T>
class VectorOperation {
 public:
  using Factory = std::unique_ptr<VectorOperation>(std::int64_t length);

  virtual ~VectorOperation() = default;

  virtual T dot(const T* x, const T* y) = 0;
  /// y += αx
  virtual void axpy(T alpha, const T* x, T* y) = 0;
  /// y = x + βy
  virtual void xpby(const T* x, T beta, T* y) = 0;
  /// y = x
  virtual void copy(const T* x, T* y) = 0;
  /// Values that `xpby` moves for each element beyond the least, three.
  virtual int extra_xpby_values() const { return 0; }
};

template <class T>
using VectorVariant = Variant<VectorOperation<T>>;

template <class T>
VectorVariant<T> own_vector_variant();

/// Our vector kernels on the host's threads, in a GPU build too.
std::unique_ptr<VectorOperation<double>> host_vector_operators(std::int64_t length);

/// z = x ∘ y, for which most libraries have no fast call.
template <class T>
void multiply_elements(std::int64_t length, const T* x, const T* y, T* z);

template <class T>
struct VectorProblem {
  static constexpr double alpha = 0.375;

  explicit VectorProblem(std::int64_t size) : length(size) {}

  Prepared prepare_dot(const VectorVariant<T>& variant) const {
    const std::shared_ptr<VectorOperation<T>> calls = variant.make(length);
    const auto run = [this, calls] { return calls->dot(x.data(), y.data()); };
    const auto verify = [this, run] {
      y.upload(host_y);
      return compare(HostArray<double>(1, run()), dot);
    };
    return {{2.0 * length, 2 * bytes, 2 * bytes, 2 * bytes}, run, verify};
  }

  Prepared prepare_axpy(const VectorVariant<T>& variant) const {
    const std::shared_ptr<VectorOperation<T>> calls = variant.make(length);
    const auto run = [this, calls] { calls->axpy(alpha, x.data(), y.data()); };
    const auto verify = [this, run] {
      y.upload(host_y);
      run();
      return compare(y.download(), axpy);
    };
    return {{2.0 * length, 3 * bytes, 3 * bytes, 2 * bytes}, run, verify};
  }

  std::int64_t length;
  double bytes = sizeof(T) * length;
  HostArray<double> host_x = rounded<T>(random_vector(length, 1));
  HostArray<double> host_y = rounded<T>(random_vector(length, 2));
  Expected dot = expected_dot(host_x, host_y, precision_of<T>);
  Expected axpy = expected_axpy(alpha, host_x, host_y, precision_of<T>);
  device::BasicVector<T> x{host_x};
  device::BasicVector<T> y{length};
};

}  // namespace sparsemark::detail
