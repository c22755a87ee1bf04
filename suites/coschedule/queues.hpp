#pragma once
// Kokkos execution space instances, for code that compiles without Kokkos.

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace sparsemark::detail::coschedule {

struct Instance;

/// The default instance.
std::shared_ptr<const Instance> whole_device();

using Task = std::function<void(const Instance&)>;

/// Runs the kernels of its tasks in order, at the same time as other queues run theirs.
class Queue {
 public:
  virtual ~Queue() = default;

  /// On a GPU, an urgent task's teams start ahead of other queues'. As Streams::queue otherwise.
  virtual void push(const Task& task, bool urgent) = 0;
  /// As Streams::retire.
  virtual bool retire() = 0;
};

/// Why this build cannot run so many queues at once, or nothing if it can.
std::string why_in_turn(int count);

/// On a GPU each queue may use the whole device. On a CPU they divide its threads.
std::vector<std::unique_ptr<Queue>> make_queues(int count);

/// Runs its tasks on a host thread of its own. The OpenMP teams of `threads` that this starts are bound as the
/// program's own threads are, from number `first` on.
std::unique_ptr<Queue> make_thread_queue(std::shared_ptr<const Instance> instance, int first, int threads);

}  // namespace sparsemark::detail::coschedule
