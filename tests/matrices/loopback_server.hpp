#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <thread>

namespace sparsemark::detail {

enum class Fault {
  cut,              ///< announces the whole length and sends half
  cut_unannounced,  ///< sends half, with no length to tell by
  busy,             ///< 503
  silent,           ///< sends nothing until the client gives up
  slow,             ///< pauses halfway
};

/// Serves a folder on 127.0.0.1 as the collection does: every request is first redirected.
class LoopbackServer {
 public:
  explicit LoopbackServer(std::string folder);
  LoopbackServer(const LoopbackServer&) = delete;
  LoopbackServer& operator=(const LoopbackServer&) = delete;
  ~LoopbackServer();

  const std::string& url() const { return url_; }

  /// Spoils the next answers for a file, one fault each.
  void spoil(const std::string& file, std::deque<Fault> faults);

  /// How often a file was asked for after the redirect; with no file, how many requests there were of any kind.
  int requests(const std::string& file = "");

 private:
  void answer(int client);

  std::string folder_;
  int listener_;
  std::string url_;
  std::mutex mutex_;
  std::map<std::string, std::deque<Fault>> faults_;
  std::map<std::string, int> requests_;
  std::thread thread_;
};

}  // namespace sparsemark::detail
