#pragma once
// The elements of a vector that pass between ranks.

#include <algorithm>

#include "kernels/distributed/communicator.hpp"
#include "kernels/launch/for_each.hpp"
#include "kernels/portability/runtime.hpp"

namespace sparsemark::detail {

struct HaloPlan {
  /// Consecutive values that pass between this rank and another.
  struct Run {
    int rank;
    std::int64_t first;
    std::int64_t length;
  };

  std::int64_t ghosts = 0;
  std::vector<Run> receives;      ///< into the ghosts
  std::vector<Run> direct_sends;  ///< straight from the vector
  std::vector<Run> packed_sends;  ///< from a buffer of the elements that `packed` lists
  std::vector<std::int32_t> packed;

  /// Rank r owns the elements from starts[r] to starts[r + 1]. `wanted` are the others that this one reads, ascending.
  HaloPlan(Communicator& ranks, const std::vector<std::int64_t>& starts, std::vector<std::int32_t> wanted)
      : ghosts(static_cast<std::int64_t>(wanted.size())) {
    const auto wanted_before = [&](int rank) {
      return std::lower_bound(wanted.begin(), wanted.end(), starts[rank]) - wanted.begin();
    };
    std::vector<std::int64_t> lengths(ranks.count());
    std::vector<Message> requests;
    for (int rank = 0; rank < ranks.count(); ++rank) {
      const std::int64_t first = wanted_before(rank);
      lengths[rank] = wanted_before(rank + 1) - first;
      if (lengths[rank] == 0) continue;
      receives.push_back({rank, first, lengths[rank]});
      requests.push_back({rank, wanted.data() + first, lengths[rank] * sizeof(std::int32_t)});
    }

    lengths = ranks.all_to_all(lengths);
    std::vector<std::vector<std::int32_t>> asked(ranks.count());
    std::vector<Message> inbox;
    for (int rank = 0; rank < ranks.count(); ++rank) {
      asked[rank].resize(lengths[rank]);
      if (lengths[rank] > 0) inbox.push_back({rank, asked[rank].data(), lengths[rank] * sizeof(std::int32_t)});
    }
    ranks.exchange(requests, inbox);
    for (const Message& message : inbox) {
      add_send(message.rank, asked[message.rank], starts[ranks.rank()], ranks.takes_device_memory());
    }
  }

 private:
  void add_send(int rank, const std::vector<std::int32_t>& elements, std::int64_t own_start, bool may_be_direct) {
    const auto length = static_cast<std::int64_t>(elements.size());
    if (may_be_direct && elements.back() - elements.front() + 1 == length) {
      return direct_sends.push_back({rank, elements.front() - own_start, length});
    }
    packed_sends.push_back({rank, static_cast<std::int64_t>(packed.size()), length});
    for (const std::int32_t element : elements) packed.push_back(static_cast<std::int32_t>(element - own_start));
  }
};

struct PackElements {
  const std::int32_t* elements;
  const double* from;
  double* to;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t i) const { to[i] = from[elements[i]]; }
};

/// Fetches the elements of a vector that other ranks own and this one reads: its ghosts. Where MPI cannot reach the
/// device's memory, the kernel packs straight into pinned memory and the ghosts arrive there.
template <class Space>
class Halo {
 public:
  Halo(const Space& space, Communicator& ranks, HaloPlan plan)
      : ranks_(ranks),
        plan_(std::move(plan)),
        staged_(!ranks.takes_device_memory()),
        packed_(to_array(space, "halo_elements", plan_.packed)),
        ghosts_(allocate<Space, double>("ghosts", plan_.ghosts)),
        outbox_(allocate<Space, double>("outbox", staged_ ? 0 : packed_.size())),
        pinned_outbox_("sparsemark::pinned_outbox", staged_ ? packed_.size() : 0),
        pinned_inbox_("sparsemark::pinned_inbox", staged_ ? ghosts_.size() : 0) {
    add_messages(receives_, plan_.receives, staged_ ? pinned_inbox_.data() : ghosts_.data());
  }

  /// Runs `meanwhile` while the ghosts of x are on their way. Work queued after this returns can read them.
  template <class Work>
  void exchange(const Space& space, const double* x, const Work& meanwhile) {
    double* const outbox = staged_ ? pinned_outbox_.data() : outbox_.data();
    sends_.clear();
    add_messages(sends_, plan_.direct_sends, x);
    add_messages(sends_, plan_.packed_sends, outbox);
    if (sends_.empty() && receives_.empty()) return meanwhile();

    for_each(space, "sparsemark::halo::pack", even_split(space, packed_.size()),
             PackElements{packed_.data(), x, outbox});
    space.fence();  // MPI knows nothing of the queue: x must be written, and the last ghosts read.
    ranks_.start(sends_, receives_);
    try {
      meanwhile();
    } catch (...) {
      ranks_.finish();  // The buffers may be about to go.
      throw;
    }
    ranks_.finish();
    if (staged_) Kokkos::deep_copy(space, ghosts_, pinned_inbox_);
  }

  const Array<Space, double>& ghosts() const { return ghosts_; }

  /// Through memory: a value that is packed is listed, read and written. Each that arrives is read and written.
  std::int64_t moved_bytes() const { return 20 * packed_.size() + 16 * ghosts_.size(); }

 private:
  static void add_messages(std::vector<Message>& messages, const std::vector<HaloPlan::Run>& runs, const double* in) {
    for (const HaloPlan::Run& run : runs) {
      messages.push_back({run.rank, const_cast<double*>(in) + run.first, run.length * sizeof(double)});
    }
  }

  Communicator& ranks_;
  HaloPlan plan_;
  bool staged_;
  Array<Space, std::int32_t> packed_;
  Array<Space, double> ghosts_;
  Array<Space, double> outbox_;
  Kokkos::View<double*, PinnedSpace<Space>> pinned_outbox_;
  Kokkos::View<double*, PinnedSpace<Space>> pinned_inbox_;
  std::vector<Message> sends_;
  std::vector<Message> receives_;
};

}  // namespace sparsemark::detail
