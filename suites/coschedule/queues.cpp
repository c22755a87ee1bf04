#include "suites/coschedule/queues.hpp"

#include <deque>

#include "kernels/portability/instances.hpp"
#include "suites/coschedule/kernels/instance.hpp"

namespace sparsemark::detail::coschedule {
namespace {

/// An ordinary and an urgent instance, which act as one since a change of instance waits for the task before.
template <class Gpu>
class GpuQueue : public Queue {
 public:
  void push(const Task& task, bool urgent) override {
    const Instance instance{urgent ? urgent_.space() : ordinary_[0]};
    if (pending_ == marks_.size()) marks_.emplace_back();
    Event<Gpu>& mark = marks_[pending_++];
    try {
      if (pending_ > 1 && urgent != was_urgent_) marks_[pending_ - 2].hold_back(instance.space);
      was_urgent_ = urgent;
      task(instance);
    } catch (...) {
      mark.record(instance.space);
      throw;
    }
    mark.record(instance.space);
  }

  bool retire() override {
    try {
      if (!marks_.front().done()) return false;
    } catch (...) {
      reuse_first_mark();
      throw;
    }
    reuse_first_mark();
    return true;
  }

 private:
  void reuse_first_mark() {
    marks_.push_back(std::move(marks_.front()));
    marks_.pop_front();
    --pending_;
  }

  Instances<Gpu> ordinary_{Gpu(), 1};
  UrgentInstance<Gpu> urgent_;
  std::deque<Event<Gpu>> marks_;  ///< the end of each pending task, and then spare ones
  std::size_t pending_ = 0;
  bool was_urgent_ = false;
};

/// The caller's own thread, with all the others as its team.
class DirectQueue : public Queue {
 public:
  void push(const Task& task, bool /*urgent*/) override { task(Instance{}); }
  bool retire() override { return true; }
};

template <class Device>
std::vector<std::unique_ptr<Queue>> queues_on(const Device& device, int count) {
  std::vector<std::unique_ptr<Queue>> queues;
  if constexpr (on_gpu<Device>) {
    for (int i = 0; i < count; ++i) queues.push_back(std::make_unique<GpuQueue<Device>>());
  } else if (count == 1) {
    queues.push_back(std::make_unique<DirectQueue>());
  } else if constexpr (partitions_threads<Device>) {
    int first = 0;
    for (const Device& part : partition_threads(device, count)) {
      if (first + part.concurrency() > device.concurrency())
        throw std::runtime_error("Kokkos did not divide its threads");
      queues.push_back(make_thread_queue(std::make_shared<Instance>(Instance{part}), first, part.concurrency()));
      first += part.concurrency();
    }
  }
  return queues;
}

}  // namespace

std::shared_ptr<const Instance> whole_device() { return std::make_shared<Instance>(); }

std::string why_in_turn(int count) {
  if (count == 1) return "there is one stream";
  if (on_gpu<Space>) return "";
  if (!partitions_threads<Space>) {
    return "Kokkos " + kokkos_version() + " gives no instance on a part of the " + device::backend() +
           " backend's threads; that takes OpenMP and version 4.0";
  }
  return Space().concurrency() < count ? "there are fewer threads than streams" : "";
}

std::vector<std::unique_ptr<Queue>> make_queues(int count) {
  if (count > 1 && !why_in_turn(count).empty()) throw std::invalid_argument(why_in_turn(count));
  return queues_on(Space(), count);
}

}  // namespace sparsemark::detail::coschedule
