#pragma once

#include <optional>

#include "harness/json.hpp"

namespace sparsemark::detail {

/// One end of the socket between the supervisor and a worker.
class Channel {
 public:
  /// Where a worker finds its end.
  static constexpr int worker_descriptor = 3;

  explicit Channel(int descriptor) : descriptor_(descriptor) {}
  ~Channel() { close(); }
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  /// If the other end has gone, the next `receive` says so.
  void send(const Json& message) const;
  /// Empty if the other end has gone.
  std::optional<Json> receive() const;
  void close();

 private:
  int descriptor_;
};

}  // namespace sparsemark::detail
