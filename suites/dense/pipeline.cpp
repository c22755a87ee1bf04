#include "suites/dense/pipeline.hpp"

#include <cstring>
#include <utility>

#include "harness/timing.hpp"

namespace sparsemark::detail {
namespace {

/// On all the host's threads: one alone is several times slower than the link.
template <class T>
void copy_block(const DenseMatrix<T>& to, const DenseMatrix<const T>& from) {
#pragma omp parallel for if (from.rows * from.cols > 1 << 14)
  for (std::int64_t row = 0; row < from.rows; ++row) {
    std::memcpy(to.values + row * to.stride, from.values + row * from.stride, from.cols * sizeof(T));
  }
}

}  // namespace

template <class T>
Pipeline<T>::Pipeline(const Gemm<T>& host, bool pinned, const Panels& panels, std::unique_ptr<Queues<T>> queues)
    : host_(host), panels_(panels), queues_(std::move(queues)) {
  require_conforming(host);
  int marks = 0;
  const auto allocate = [&](Operand& operand, int buffers, std::int64_t rows, std::int64_t cols) {
    for (int i = 0; i < buffers; ++i, marks += 2) {
      const auto staging = pinned ? nullptr : device::allocate_array<T>(rows * cols, device::Memory::pinned_host);
      operand.buffers.push_back({{rows, cols, device::Memory::device}, staging, marks, marks + 1});
    }
  };
  allocate(a_, panels.a_buffers(), panels.step.m, panels.step.k);
  allocate(b_, panels.b_buffers(), panels.step.k, panels.step.n);
  allocate(c_, panels.c_buffers(), panels.step.m, panels.step.n);
}

template <class T>
double Pipeline<T>::device_bytes() const {
  double values = 0;
  for (const Operand* operand : {&a_, &b_, &c_}) {
    for (const Buffer& buffer : operand->buffers) values += buffer.on_device.size();
  }
  return values * sizeof(T);
}

template <class T>
PartSeconds Pipeline<T>::run_serially() {
  PartSeconds seconds;
  run(&seconds);
  return seconds;
}

template <class T>
void Pipeline<T>::run(PartSeconds* seconds) {
  seconds_ = seconds;
  a_.current().block = b_.current().block = {};  // Nothing is kept from the last run.
  const auto [m, n, k] = panels_.whole;
  for (std::int64_t i = 0; i < m; i += panels_.step.m) {
    for (std::int64_t j = 0; j < n; j += panels_.step.n) {
      for (std::int64_t first = 0; first < k; first += panels_.step.k) {
        const std::int64_t rows = std::min(panels_.step.m, m - i);
        const std::int64_t cols = std::min(panels_.step.n, n - j);
        const std::int64_t depth = std::min(panels_.step.k, k - first);
        step({host_.a.block(i, first, rows, depth), host_.b.block(first, j, depth, cols),
              host_.c.block(i, j, rows, cols), first > 0},
             first + depth == k);
      }
    }
  }
  for (std::size_t left = c_.buffers.size(); left > 0; --left) collect(c_.next());
  queues_->wait(c_.current().copied);
}

template <class T>
void Pipeline<T>::step(const Gemm<T>& blocks, bool last_of_tile) {
  const Buffer& a = send(a_, blocks.a);
  const Buffer& b = send(b_, blocks.b);
  if (!blocks.adds) collect(c_.next());
  Buffer& c = c_.current();
  c.block = blocks.c;

  for (const int mark : {a.copied, b.copied, c.copied}) queues_->hold_back(Queue::compute, mark);
  queue(Queue::compute, &PartSeconds::compute, c.used, [&] {
    queues_->multiply({a.device_side().to_read(), b.device_side().to_read(), c.device_side(), blocks.adds});
  });
  queues_->set(a.used, Queue::compute);
  queues_->set(b.used, Queue::compute);
  if (!last_of_tile) return;

  queues_->hold_back(Queue::download, c.used);
  queue(Queue::download, &PartSeconds::download, c.copied,
        [&] { queues_->copy(Queue::download, c.host_side(), c.device_side().to_read()); });
}

template <class T>
typename Pipeline<T>::Buffer& Pipeline<T>::send(Operand& operand, const DenseMatrix<const T>& block) {
  if (operand.current().block.values == block.values) return operand.current();
  Buffer& buffer = operand.next();
  buffer.block = {const_cast<T*>(block.values), block.rows, block.cols, block.stride};
  if (buffer.staging) {
    queues_->wait(buffer.copied);
    timed(&PartSeconds::staging, [&] { copy_block(buffer.host_side(), block); });
  }
  queues_->hold_back(Queue::upload, buffer.used);
  queue(Queue::upload, &PartSeconds::upload, buffer.copied,
        [&] { queues_->copy(Queue::upload, buffer.device_side(), buffer.host_side().to_read()); });
  return buffer;
}

/// Put off until the buffer is needed again, so that the host seldom waits.
template <class T>
void Pipeline<T>::collect(Buffer& buffer) {
  if (buffer.staging && buffer.block.values != nullptr) {
    queues_->wait(buffer.copied);
    timed(&PartSeconds::staging, [&] { copy_block(buffer.block, buffer.host_side().to_read()); });
  }
  buffer.block = {};
}

template <class T>
void Pipeline<T>::timed(double PartSeconds::*part, const std::function<void()>& call) {
  const auto start = Clock::now();
  call();
  if (seconds_ == nullptr) return;
  seconds_->*part += seconds_since(start);
}

template <class T>
void Pipeline<T>::queue(Queue queue, double PartSeconds::*part, int mark, const std::function<void()>& call) {
  timed(part, [&] {
    call();
    queues_->set(mark, queue);
    if (seconds_ != nullptr) queues_->wait(mark);
  });
}

template class Pipeline<double>;
template class Pipeline<float>;

}  // namespace sparsemark::detail
