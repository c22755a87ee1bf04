#pragma once
// What the distributed kernels need of MPI. Free of Kokkos and of mpi.h; mpi_communicator.hpp has the real thing.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <type_traits>
#include <vector>

namespace sparsemark::detail {

/// Bytes that go to, or come from, another rank.
struct Message {
  int rank;
  void* data;
  std::size_t bytes;
};

/// Some ranks. This base class is one rank alone. Every rank makes each call, in the same order, except that `start`
/// and `finish` concern only the ranks that they name.
class Communicator {
 public:
  virtual ~Communicator() = default;

  virtual int rank() const { return 0; }
  virtual int count() const { return 1; }
  virtual int count_on_node() const { return 1; }

  // Each replaces `length` values by the result over all ranks.
  virtual void sum(double* /*values*/, int /*length*/) {}
  virtual void max(double* /*values*/, int /*length*/) {}

  virtual void broadcast(void* /*data*/, std::size_t /*bytes*/, int /*root*/) {}
  /// Every rank gives the same number of bytes, and `all` has room for those of all.
  virtual void all_gather(const void* own, std::size_t bytes, void* all) { std::memcpy(all, own, bytes); }
  /// Takes a number for each rank, and returns the number that each rank had for this one.
  virtual std::vector<std::int64_t> all_to_all(const std::vector<std::int64_t>& numbers) { return numbers; }

  /// Begins transfers with other ranks. Their memory is in use until `finish` returns.
  virtual void start(const std::vector<Message>& /*sends*/, const std::vector<Message>& /*receives*/) {}
  virtual void finish() {}
  /// Whether a Message may lie in the device's memory.
  virtual bool takes_device_memory() const { return true; }

  /// The first `ranks` ranks. Null on the others.
  virtual std::unique_ptr<Communicator> first(int /*ranks*/) { return std::make_unique<Communicator>(); }

  void exchange(const std::vector<Message>& sends, const std::vector<Message>& receives) {
    start(sends, receives);
    finish();
  }

  /// Each rank's value.
  template <class T>
  std::vector<T> each(const T& own) {
    static_assert(std::is_trivially_copyable_v<T> && !std::is_same_v<T, bool>);
    std::vector<T> all(count());
    all_gather(&own, sizeof(T), all.data());
    return all;
  }

  /// Added in the order of the ranks, and in T's own arithmetic.
  template <class T>
  T total(const T& own) {
    T sum = 0;
    for (const T& part : each(own)) sum += part;
    return sum;
  }

  double largest(double own) {
    max(&own, 1);
    return own;
  }
};

struct BorderEntry {
  std::int32_t row;
  std::int32_t ghost;
  double value;
};

/// The entries of one rank's rows that lie in other ranks' columns.
template <class Scalar>
class Border {
 public:
  virtual ~Border() = default;
  virtual Communicator& ranks() = 0;

  /// Fetches what it needs of x, and runs `meanwhile` while that travels.
  virtual void exchange(const Scalar* x, const std::function<void()>& meanwhile) = 0;

  /// Queues y += αBx for that x. If `dot` is given, the device leaves x·αBx there.
  virtual void add(Scalar alpha, const Scalar* x, Scalar* y, Scalar* dot) = 0;
  virtual std::int64_t moved_bytes() const = 0;

  // For a set-up, on the host.
  virtual const std::vector<BorderEntry>& entries() const = 0;
  /// What the last exchange fetched.
  virtual std::vector<Scalar> ghosts() const = 0;
};

}  // namespace sparsemark::detail
