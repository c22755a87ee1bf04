#include "harness/run/channel.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <vector>

namespace sparsemark::detail {
namespace {

/// Repeats `transfer(at, left)` until all the bytes have passed, or the other end has gone.
template <class Byte, class Transfer>
bool transfer_all(Byte* at, std::size_t left, const Transfer& transfer) {
  while (left > 0) {
    const ssize_t count = transfer(at, left);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    at += count;
    left -= count;
  }
  return true;
}

}  // namespace

// A message is its length and then CBOR, which carries a file name whatever its bytes are.
void Channel::send(const Json& message) const {
  const std::vector<std::uint8_t> body = Json::to_cbor(message);
  const std::uint64_t length = body.size();
  const auto put = [&](const void* at, std::size_t left) { return ::send(descriptor_, at, left, MSG_NOSIGNAL); };
  transfer_all(reinterpret_cast<const char*>(&length), sizeof length, put);
  transfer_all(body.data(), body.size(), put);
}

std::optional<Json> Channel::receive() const {
  const auto get = [&](void* at, std::size_t left) { return ::recv(descriptor_, at, left, 0); };
  std::uint64_t length = 0;
  if (!transfer_all(reinterpret_cast<char*>(&length), sizeof length, get)) return std::nullopt;
  std::vector<std::uint8_t> body(length);
  if (!transfer_all(body.data(), body.size(), get)) return std::nullopt;
  return Json::from_cbor(body);
}

void Channel::close() {
  if (descriptor_ >= 0) ::close(descriptor_);
  descriptor_ = -1;
}

}  // namespace sparsemark::detail
