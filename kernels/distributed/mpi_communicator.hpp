#pragma once

#include <mpi.h>

#include <algorithm>

#include "kernels/distributed/communicator.hpp"

namespace sparsemark::detail {

/// Errors go to MPI's handler, which by default ends the job.
class MpiCommunicator : public Communicator {
 public:
  /// Takes over `handle`, so give it a duplicate: its messages then meet no one else's. All its ranks call this.
  MpiCommunicator(MPI_Comm handle, bool takes_device_memory) : handle_(handle), device_memory_(takes_device_memory) {
    MPI_Comm_rank(handle_, &rank_);
    MPI_Comm_size(handle_, &count_);
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_split_type(handle_, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &count_on_node_);
    MPI_Comm_free(&node);
  }
  ~MpiCommunicator() override { MPI_Comm_free(&handle_); }
  MpiCommunicator(const MpiCommunicator&) = delete;
  MpiCommunicator& operator=(const MpiCommunicator&) = delete;

  MPI_Comm handle() const { return handle_; }
  int rank() const override { return rank_; }
  int count() const override { return count_; }
  int count_on_node() const override { return count_on_node_; }

  void sum(double* values, int length) override {
    MPI_Allreduce(MPI_IN_PLACE, values, length, MPI_DOUBLE, MPI_SUM, handle_);
  }
  void max(double* values, int length) override {
    MPI_Allreduce(MPI_IN_PLACE, values, length, MPI_DOUBLE, MPI_MAX, handle_);
  }

  void broadcast(void* data, std::size_t bytes, int root) override {
    in_pieces(data, bytes, [&](char* at, int length) { MPI_Bcast(at, length, MPI_BYTE, root, handle_); });
  }

  void all_gather(const void* own, std::size_t bytes, void* all) override {
    MPI_Allgather(own, static_cast<int>(bytes), MPI_BYTE, all, static_cast<int>(bytes), MPI_BYTE, handle_);
  }

  std::vector<std::int64_t> all_to_all(const std::vector<std::int64_t>& numbers) override {
    std::vector<std::int64_t> received(count_);
    MPI_Alltoall(numbers.data(), 1, MPI_INT64_T, received.data(), 1, MPI_INT64_T, handle_);
    return received;
  }

  void start(const std::vector<Message>& sends, const std::vector<Message>& receives) override {
    for (const Message& message : receives) {
      in_pieces(message.data, message.bytes, [&](char* at, int length) {
        MPI_Irecv(at, length, MPI_BYTE, message.rank, 0, handle_, &requests_.emplace_back());
      });
    }
    for (const Message& message : sends) {
      in_pieces(message.data, message.bytes, [&](char* at, int length) {
        MPI_Isend(at, length, MPI_BYTE, message.rank, 0, handle_, &requests_.emplace_back());
      });
    }
  }

  void finish() override {
    MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
    requests_.clear();
  }

  bool takes_device_memory() const override { return device_memory_; }

  std::unique_ptr<Communicator> first(int ranks) override {
    MPI_Comm some = MPI_COMM_NULL;
    MPI_Comm_split(handle_, rank_ < ranks ? 0 : MPI_UNDEFINED, rank_, &some);
    return some == MPI_COMM_NULL ? nullptr : std::make_unique<MpiCommunicator>(some, device_memory_);
  }

 private:
  /// MPI counts in `int`.
  template <class Transfer>
  static void in_pieces(void* data, std::size_t bytes, const Transfer& transfer) {
    constexpr std::size_t most = std::size_t{1} << 30;
    for (std::size_t done = 0; done < bytes; done += most) {
      transfer(static_cast<char*>(data) + done, static_cast<int>(std::min(most, bytes - done)));
    }
  }

  MPI_Comm handle_;
  bool device_memory_;
  int rank_ = 0;
  int count_ = 1;
  int count_on_node_ = 1;
  std::vector<MPI_Request> requests_;
};

}  // namespace sparsemark::detail
