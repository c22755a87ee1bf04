#pragma once

#include <algorithm>

#include "kernels/distributed/communicator.hpp"
#include "kernels/launch/elements.hpp"
#include "kernels/portability/runtime.hpp"

namespace sparsemark::detail {

/// Ends a sum on the device: it takes the state a step on or, if the other ranks' sums are still to come, keeps it.
template <class State, class Step>
struct EndSum {
  State* state;
  typename State::Scalar* own_sums = nullptr;

  KOKKOS_FUNCTION void operator()(const typename State::Scalar* sums) const {
    if (own_sums == nullptr) return state->take(Step(), sums);
    for (int s = 0; s < Step::sums; ++s) own_sums[s] = sums[s];
  }
};

/// A Krylov method's scalars, where its kernels read them. On one device the thread that finishes a sum updates them,
/// and the host only queues launches. On several ranks the host adds up the ranks' sums and updates them, so all ranks
/// take the same steps. `State` is a StoppingRule with `take(step, sums)`, for steps that state their count of `sums`.
template <class Space, class State>
class DeviceScalars {
 public:
  using Scalar = typename State::Scalar;

  DeviceScalars(const Space& space, Communicator& ranks) : ranks_(ranks), reduction_(space) {
    if (ranks.count() > 1) own_sums_ = decltype(own_sums_)("sparsemark::own_sums", reduction_.max_count);
  }

  State* on_device() const { return state_.data(); }

  void set(const Space& space, const State& state) {
    on_host_ = state;
    if constexpr (on_gpu<Space>) {
      Kokkos::deep_copy(space, state_, Vector<Kokkos::DefaultHostExecutionSpace, State>(&on_host_, 1));
    } else {
      state_(0) = state;
    }
  }

  /// Whether `look` waits for the device's queue to drain.
  bool look_waits() const { return on_gpu<Space> && own_sums_.size() == 0; }
  State look(const Space& space) const { return own_sums_.size() > 0 ? on_host_ : read_element(space, state_, 0); }

  /// Runs `term(at, parts)` over vectors of `length` elements, and takes the step with its sums.
  template <class Step, class Term>
  void sum(const Space& space, const std::string& label, std::int64_t length, const Term& term) {
    sum_elements<Step::sums>(space, label, reduction_, length, term, end<Step>());
    add_ranks<Step>(space);
  }

  /// Forms y = Ax, and takes the step with x·y.
  template <class Step, class System>
  void multiply_dot(const Space& space, const System& system, const Scalar* x, Scalar* y) {
    system.multiply_dot(space, reduction_, x, y, end<Step>());
    add_ranks<Step>(space);
  }

 private:
  template <class Step>
  EndSum<State, Step> end() const {
    return {state_.data(), own_sums_.data()};
  }

  template <class Step>
  void add_ranks(const Space& space) {
    if (own_sums_.size() == 0) return;
    space.fence();
    double all[Step::sums];
    Scalar sums[Step::sums];
    std::copy_n(own_sums_.data(), Step::sums, all);
    ranks_.sum(all, Step::sums);
    std::copy_n(all, Step::sums, sums);
    on_host_.take(Step(), sums);
    set(space, on_host_);
  }

  Communicator& ranks_;
  Reduction<Space, Scalar> reduction_;
  Array<Space, State> state_ = allocate<Space, State>("scalars", 1);
  State on_host_;
  Kokkos::View<Scalar*, PinnedSpace<Space>> own_sums_;  ///< empty on one rank
};

}  // namespace sparsemark::detail
