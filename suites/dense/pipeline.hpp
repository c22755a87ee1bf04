#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "suites/dense/kernels.hpp"
#include "suites/dense/operands.hpp"
#include "suites/dense/panels.hpp"

namespace sparsemark::detail {

/// The seconds of one run.
struct PartSeconds {
  double staging = 0;  ///< copies on the host, into and out of the pinned buffers
  double upload = 0;
  double compute = 0;
  double download = 0;
  double gather = 0;

  double total() const { return staging + upload + compute + download + gather; }
};

/// A product from the host's memory to the host's memory, in panels through pinned buffers.
template <class T>
class Pipeline {
 public:
  /// If the matrices are `pinned` themselves, the link reads and writes them where they lie.
  Pipeline(const Gemm<T>& host, bool pinned, const Panels& panels, std::unique_ptr<Queues<T>> queues);

  /// The host stages the next panels while the device uploads, multiplies and downloads earlier ones.
  void run_overlapped() { run(nullptr); }
  /// The same steps, each awaited before the next starts.
  PartSeconds run_serially();

  const Panels& panels() const { return panels_; }
  /// What it has allocated on the device.
  double device_bytes() const;

 private:
  struct Buffer {
    OwnedMatrix<T> on_device;
    std::shared_ptr<T> staging;  ///< null if the host's matrix is pinned
    int copied;                  ///< marks the end of its last transfer
    int used;                    ///< marks the end of the last product on it
    /// The block of the host's matrix that it holds, or for C, has yet to hand back.
    DenseMatrix<T> block{};

    DenseMatrix<T> device_side() const { return {on_device.values, block.rows, block.cols}; }
    DenseMatrix<T> host_side() const { return staging ? DenseMatrix<T>{staging.get(), block.rows, block.cols} : block; }
  };

  /// One matrix's buffers, which take turns.
  struct Operand {
    std::vector<Buffer> buffers;
    std::size_t turn = 0;

    Buffer& current() { return buffers[turn]; }
    Buffer& next() { return buffers[turn = (turn + 1) % buffers.size()]; }
  };

  void run(PartSeconds* seconds);
  void step(const Gemm<T>& blocks, bool last_of_tile);
  Buffer& send(Operand& operand, const DenseMatrix<const T>& block);
  void collect(Buffer& buffer);
  void timed(double PartSeconds::*part, const std::function<void()>& call);
  void queue(Queue queue, double PartSeconds::*part, int mark, const std::function<void()>& call);

  Gemm<T> host_;
  Panels panels_;
  Operand a_;
  Operand b_;
  Operand c_;
  std::unique_ptr<Queues<T>> queues_;
  PartSeconds* seconds_ = nullptr;  ///< set during a serial run
};

}  // namespace sparsemark::detail
