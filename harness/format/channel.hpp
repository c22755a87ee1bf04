#pragma once

#include <sys/socket.h>
#include <unistd.h>
#include <cerrno>

#include "harness/format/json.hpp"

namespace sparsemark::detail {

/// One end of the socket between the supervisor and a worker. A message is its length and then a record's bytes.
class Channel {
 public:
  /// Where a worker finds its end.
  static constexpr int worker_descriptor = 3;

  explicit Channel(int descriptor) : descriptor_(descriptor) {}
  ~Channel() { close(descriptor_); }
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  /// If the other end has gone, the next `receive` says so.
  template <class Message>
  void send(const Message& message) const {
    const std::string body = to_bytes(message);
    const std::uint64_t length = body.size();
    const auto put = [&](const void* at, std::size_t left) { return ::send(descriptor_, at, left, MSG_NOSIGNAL); };
    transfer_all(reinterpret_cast<const char*>(&length), sizeof length, put);
    transfer_all(body.data(), body.size(), put);
  }

  /// Empty if the other end has gone.
  template <class Message>
  std::optional<Message> receive() const {
    const auto get = [&](void* at, std::size_t left) { return ::recv(descriptor_, at, left, 0); };
    std::uint64_t length = 0;
    if (!transfer_all(reinterpret_cast<char*>(&length), sizeof length, get)) return std::nullopt;
    std::string body(length, '\0');
    if (!transfer_all(body.data(), body.size(), get)) return std::nullopt;
    return from_bytes<Message>(body);
  }

 private:
  /// Repeats `transfer(at, left)` until all the bytes have passed, or the other end has gone.
  template <class Byte, class Transfer>
  static bool transfer_all(Byte* at, std::size_t left, const Transfer& transfer) {
    while (left > 0) {
      const ssize_t count = transfer(at, left);
      if (count < 0 && errno == EINTR) continue;
      if (count <= 0) return false;
      at += count;
      left -= count;
    }
    return true;
  }

  int descriptor_;
};

}  // namespace sparsemark::detail
