#include "suites/coschedule/queues.hpp"

#include <sched.h>

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

#include "kernels/portability/openmp.hpp"

namespace sparsemark::detail::coschedule {
namespace {

class ThreadQueue : public Queue {
 public:
  ThreadQueue(std::shared_ptr<const Instance> instance, int first, int threads) : instance_(std::move(instance)) {
    std::vector<cpu_set_t> places(host_thread_count());
    on_each_thread([&](int thread) { sched_getaffinity(0, sizeof(cpu_set_t), &places[thread]); });
    thread_ = std::thread([this, places, first, threads] {
      // OpenMP would put every queue's team on the same cores.
      omp_set_num_threads(threads);
      on_each_thread([&](int thread) { sched_setaffinity(0, sizeof(cpu_set_t), &places[first + thread]); });
      for (auto task = take(); task.valid(); task = take()) task();
    });
  }

  ~ThreadQueue() override {
    hand_over({});
    thread_.join();
  }

  void push(const Task& task, bool /*urgent*/) override {
    std::packaged_task<void()> call([this, task] { task(*instance_); });
    results_.push_back(call.get_future());
    hand_over(std::move(call));
  }

  bool retire() override {
    if (results_.front().wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
    std::future<void> result = std::move(results_.front());
    results_.pop_front();
    result.get();
    return true;
  }

 private:
  /// An empty task ends the thread.
  void hand_over(std::packaged_task<void()> task) {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
    arrived_.notify_one();
  }

  std::packaged_task<void()> take() {
    std::unique_lock lock(mutex_);
    arrived_.wait(lock, [&] { return !tasks_.empty(); });
    std::packaged_task<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    return task;
  }

  std::shared_ptr<const Instance> instance_;
  std::deque<std::future<void>> results_;
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<std::packaged_task<void()>> tasks_;
  std::thread thread_;
};

}  // namespace

std::unique_ptr<Queue> make_thread_queue(std::shared_ptr<const Instance> instance, int first, int threads) {
  return std::make_unique<ThreadQueue>(std::move(instance), first, threads);
}

}  // namespace sparsemark::detail::coschedule
