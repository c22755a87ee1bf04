#pragma once
// Several queues on one device, and marks in them. A host space has done its work when the launch returns, so there
// every instance is the whole space and every mark has been reached.

#include <Kokkos_Core.hpp>
#include <memory>
#include <type_traits>
#include <vector>

#include "kernels/portability/runtime.hpp"
#include "kernels/portability/traits.hpp"

namespace sparsemark::detail {

/// `count` instances of a space, whose work may overlap. No copy of one may outlive this, nor this Kokkos.
template <class Space, bool Gpu = on_gpu<Space>>
class Instances {
 public:
  Instances(const Space& space, int count) : spaces_(count, space) {}

  const Space& operator[](int index) const { return spaces_[index]; }

 private:
  std::vector<Space> spaces_;
};

/// A mark in an instance's queue. One that was never recorded counts as reached.
template <class Space, bool Gpu = on_gpu<Space>>
class Event {
 public:
  /// Moves the mark to the end of what is now queued on `space`. Waits that are already queued keep the old place.
  void record(const Space& /*space*/) {}
  /// Does not wait.
  bool done() const { return true; }
  /// The host waits.
  void wait() const {}
  /// What is queued on `space` from now on waits. The host does not.
  void hold_back(const Space& /*space*/) const {}
};

#if defined(SPARSEMARK_GPU)

template <class Space>
GpuStream stream_of(const Space& space) {
  return static_cast<GpuStream>(native_stream(space));
}

template <class Space>
class Instances<Space, true> {
 public:
  Instances([[maybe_unused]] const Space& space, int count) {
#if KOKKOS_VERSION >= 40000
    spaces_ = Kokkos::Experimental::partition_space(space, std::vector<int>(count, 1));
#else
    for (int i = 0; i < count; ++i) {
      GpuStream stream = nullptr;
      require_success(SPARSEMARK_GPU(StreamCreate)(&stream));
      streams_.emplace_back(stream, [](GpuStream own) { static_cast<void>(SPARSEMARK_GPU(StreamDestroy)(own)); });
      spaces_.emplace_back(stream);
    }
    restore_device_defaults();
#endif
  }

  const Space& operator[](int index) const { return spaces_[index]; }

 private:
  std::vector<std::shared_ptr<void>> streams_;  // First, so that they outlive the spaces.
  std::vector<Space> spaces_;
};

template <class Space>
class Event<Space, true> {
 public:
  Event() {
    SPARSEMARK_GPU(Event_t) event = nullptr;
    require_success(SPARSEMARK_GPU(EventCreate)(&event));
    event_.reset(event);
  }

  void record(const Space& space) { require_success(SPARSEMARK_GPU(EventRecord)(event_.get(), stream_of(space))); }
  bool done() const {
    const auto answer = SPARSEMARK_GPU(EventQuery)(event_.get());
    if (answer != SPARSEMARK_GPU(ErrorNotReady)) require_success(answer);
    return answer == SPARSEMARK_GPU(Success);
  }
  void wait() const { require_success(SPARSEMARK_GPU(EventSynchronize)(event_.get())); }
  void hold_back(const Space& space) const {
    require_success(SPARSEMARK_GPU(StreamWaitEvent)(stream_of(space), event_.get(), 0));
  }

 private:
  struct Destroy {
    void operator()(SPARSEMARK_GPU(Event_t) event) const { static_cast<void>(SPARSEMARK_GPU(EventDestroy)(event)); }
  };

  std::unique_ptr<std::remove_pointer_t<SPARSEMARK_GPU(Event_t)>, Destroy> event_;
};

#endif

// Instances that get an unequal or a separate share of a device.

#if KOKKOS_VERSION >= 40000 && defined(KOKKOS_ENABLE_OPENMP)
template <class Space>
inline constexpr bool partitions_threads = std::is_same_v<Space, Kokkos::OpenMP>;

/// `count` instances with equal shares of the threads. A launch blocks its caller, so each needs a thread of its own.
template <class Space>
std::vector<Space> partition_threads(const Space& space, int count) {
  // Unless OpenMP allows nesting, Kokkos 5 answers with copies of the whole space. Nothing here nests.
  const int levels = omp_get_max_active_levels();
  omp_set_max_active_levels(2);
  std::vector<Space> parts = Kokkos::Experimental::partition_space(space, std::vector<int>(count, 1));
  omp_set_max_active_levels(levels);
  return parts;
}
#else
template <class Space>
inline constexpr bool partitions_threads = false;

template <class Space>
std::vector<Space> partition_threads(const Space& space, int count);
#endif

#if defined(SPARSEMARK_GPU)
inline std::shared_ptr<std::remove_pointer_t<GpuStream>> urgent_stream() {
  int lowest = 0;
  int highest = 0;
  GpuStream stream = nullptr;
  require_success(SPARSEMARK_GPU(DeviceGetStreamPriorityRange)(&lowest, &highest));
  require_success(SPARSEMARK_GPU(StreamCreateWithPriority)(&stream, SPARSEMARK_GPU(StreamDefault), highest));
  return {stream, [](GpuStream own) { static_cast<void>(SPARSEMARK_GPU(StreamDestroy)(own)); }};
}
#else
std::shared_ptr<void> urgent_stream();
#endif

/// A GPU instance whose teams start ahead of those that other instances have waiting. It stops none that has started.
template <class Space>
class UrgentInstance {
 public:
  UrgentInstance() : stream_(urgent_stream()), space_(stream_.get()) { restore_device_defaults(); }

  const Space& space() const { return space_; }

 private:
  decltype(urgent_stream()) stream_;  // First, so that it outlives the space.
  Space space_;
};

}  // namespace sparsemark::detail
