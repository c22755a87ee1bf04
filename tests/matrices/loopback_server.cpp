#include "tests/matrices/loopback_server.hpp"

#include <arpa/inet.h>
#include <sys/socket.h>

#include <chrono>
#include <optional>

#include "tests/matrices/helpers.hpp"

namespace sparsemark::detail {
namespace {

void send_text(int client, const std::string& text) { send(client, text.data(), text.size(), MSG_NOSIGNAL); }

std::string head(const std::string& status, const std::string& field = "Content-Length: 0") {
  return "HTTP/1.1 " + status + "\r\nConnection: close\r\n" + field + "\r\n\r\n";
}

/// Reads through the blank line that ends a request, or until the client hangs up.
std::string receive(int client) {
  std::string request;
  for (char c = 0; request.find("\r\n\r\n") == std::string::npos && recv(client, &c, 1, 0) == 1;) request += c;
  return request;
}

void send_file(int client, const std::string& body, std::optional<Fault> fault) {
  if (fault == Fault::busy) return send_text(client, head("503 Service Unavailable"));
  if (fault == Fault::silent) return void(receive(client));
  const auto field =
      fault == Fault::cut_unannounced ? "Server: test" : "Content-Length: " + std::to_string(body.size());
  send_text(client, head("200 OK", field) + body.substr(0, body.size() / 2));
  if (fault == Fault::slow) std::this_thread::sleep_for(std::chrono::milliseconds(300));
  if (!fault || fault == Fault::slow) send_text(client, body.substr(body.size() / 2));
}

}  // namespace

LoopbackServer::LoopbackServer(std::string folder)
    : folder_(std::move(folder)), listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t length = sizeof address;
  EXPECT_EQ(bind(listener_, reinterpret_cast<sockaddr*>(&address), length), 0);
  EXPECT_EQ(listen(listener_, 8), 0);
  getsockname(listener_, reinterpret_cast<sockaddr*>(&address), &length);
  url_ = "http://127.0.0.1:" + std::to_string(ntohs(address.sin_port));
  thread_ = std::thread([this] {
    for (int client = 0; (client = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0; close(client)) {
      answer(client);
    }
  });
}

LoopbackServer::~LoopbackServer() {
  shutdown(listener_, SHUT_RDWR);
  thread_.join();
  close(listener_);
}

void LoopbackServer::spoil(const std::string& file, std::deque<Fault> faults) {
  const std::lock_guard lock(mutex_);
  faults_[file] = std::move(faults);
}

int LoopbackServer::requests(const std::string& file) {
  const std::lock_guard lock(mutex_);
  return requests_[file];
}

void LoopbackServer::answer(int client) {
  std::string method, target;
  std::istringstream(receive(client)) >> method >> target;
  std::unique_lock lock(mutex_);
  ++requests_[""];
  const std::string moved = "/moved/";
  if (target.rfind(moved, 0) != 0) {
    return send_text(client, head("301 Moved", "Content-Length: 0\r\nLocation: " + url_ + "/moved" + target));
  }
  const auto file = target.substr(moved.size());
  ++requests_[file];
  std::optional<Fault> fault;
  if (auto& faults = faults_[file]; !faults.empty()) {
    fault = faults.front();
    faults.pop_front();
  }
  lock.unlock();
  if (!std::filesystem::exists(folder_ + "/" + file)) return send_text(client, head("404 Not Found"));
  send_file(client, contents_of(folder_ + "/" + file), fault);
}

}  // namespace sparsemark::detail
