#pragma once
// kernels/dense/ for code that compiles without Kokkos. Pointers are to device memory. T is double or float.

#include <memory>
#include <vector>

#include "kernels/dense/matrix.hpp"
#include "operations/dense/operation.hpp"

namespace sparsemark::detail {

enum class Queue { upload, compute, download };

/// Three queues on the device that run side by side, each in order, and numbered marks in them. Only `wait` waits.
/// A mark that was never set counts as reached.
template <class T>
class Queues {
 public:
  static constexpr int marks = 12;

  virtual ~Queues() = default;

  /// Between pinned memory and the device's: up on the upload queue, and down on the other.
  virtual void copy(Queue queue, const DenseMatrix<T>& to, const DenseMatrix<const T>& from) = 0;
  virtual void multiply(const Gemm<T>& gemm) = 0;

  /// Moves a mark to the present end of a queue.
  virtual void set(int mark, Queue queue) = 0;
  /// What is put on the queue from now on waits for the mark, in its present place.
  virtual void hold_back(Queue queue, int mark) = 0;
  virtual void wait(int mark) = 0;
};

template <class T>
struct DenseKernels {
  /// On three instances of the space, with the tuned product.
  static std::unique_ptr<Queues<T>> make_queues();

  // These are queued on the device's stream.
  static void add(const Batch& batch, const T* x, const T* y, T* z);
  static void scale(const Batch& batch, const T* factors, const T* x, T* y);
  static std::function<void(const T* x, T* y)> make_normalise(const Batch& batch);
  static void transpose(const Batch& batch, const T* x, T* y);
};

}  // namespace sparsemark::detail
