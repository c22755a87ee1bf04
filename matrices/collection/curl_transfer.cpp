#include <curl/curl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <fstream>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "matrices/collection/transfer.hpp"
#include "matrices/errors.hpp"

namespace sparsemark::detail {

/// One line on standard error, redrawn in place and wiped at the end. Silent unless that is a terminal.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// In bytes. `total` is 0 while it is unknown.
  void show(std::int64_t done, std::int64_t total);

 private:
  std::string label_;
  bool on_terminal_;
  std::string shown_;
};

ProgressBar::ProgressBar(std::string label) : label_(std::move(label)), on_terminal_(isatty(STDERR_FILENO) == 1) {}

ProgressBar::~ProgressBar() {
  if (!shown_.empty()) std::fputs("\r\x1b[K", stderr);
}

void ProgressBar::show(std::int64_t done, std::int64_t total) {
  if (!on_terminal_) return;
  constexpr int width = 20;
  auto line = fmt::format("{:.36} {:.1f} MB", label_, done / 1e6);
  if (total > 0) {
    const std::string filled(std::min(1.0, 1.0 * done / total) * width, '#');
    line = fmt::format("{:.36} [{:<{}}] {:.1f}/{:.1f} MB", label_, filled, width, done / 1e6, total / 1e6);
  }
  if (std::exchange(shown_, line) != line) std::fprintf(stderr, "\r%s\x1b[K", line.c_str());
}

namespace {

struct Receiver {
  StagedFile& file;
  ProgressBar bar;
  std::exception_ptr failure;  ///< an exception must not pass through libcurl
};

std::size_t on_bytes(char* bytes, std::size_t, std::size_t count, void* context) {
  auto& receiver = *static_cast<Receiver*>(context);
  try {
    receiver.file.write({bytes, count});
    return count;
  } catch (...) {
    receiver.failure = std::current_exception();
    return 0;
  }
}

int on_progress(void* context, curl_off_t total, curl_off_t done, curl_off_t, curl_off_t) {
  static_cast<Receiver*>(context)->bar.show(done, total);
  return 0;
}

bool may_pass(CURLcode code, long status) {
  if (code == CURLE_HTTP_RETURNED_ERROR) return status >= 500 || status == 408 || status == 429;
  for (const auto passing : {CURLE_COULDNT_RESOLVE_HOST, CURLE_COULDNT_CONNECT, CURLE_OPERATION_TIMEDOUT,
                             CURLE_PARTIAL_FILE, CURLE_GOT_NOTHING, CURLE_SEND_ERROR, CURLE_RECV_ERROR,
                             CURLE_SSL_CONNECT_ERROR, CURLE_HTTP2, CURLE_HTTP2_STREAM}) {
    if (code == passing) return true;
  }
  return false;
}

}  // namespace

std::optional<TransferFailure> download(const std::string& url, StagedFile& into, const std::string& label,
                                        long timeout_seconds) {
  Receiver receiver{into, ProgressBar(label), nullptr};
  std::array<char, CURL_ERROR_SIZE> cause{};
  const std::unique_ptr<CURL, void (*)(CURL*)> handle(curl_easy_init(), curl_easy_cleanup);
  CURL* curl = handle.get();
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "sparsemark");
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);  // The collection redirects to plain HTTP on another host.
  curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
  curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, timeout_seconds);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, timeout_seconds);
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause.data());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_bytes);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &receiver);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_progress);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &receiver);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);

  const CURLcode code = curl_easy_perform(curl);
  if (receiver.failure) std::rethrow_exception(receiver.failure);
  if (code == CURLE_OK) return std::nullopt;
  long status = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  return TransferFailure{cause[0] != '\0' ? cause.data() : curl_easy_strerror(code), may_pass(code, status)};
}

std::string sha256_of_file(const std::string& path) {
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> hash(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  bool fine = EVP_DigestInit_ex(hash.get(), EVP_sha256(), nullptr) == 1;
  std::ifstream file(path, std::ios::binary);
  for (std::vector<char> block(1 << 18); fine && file;) {
    file.read(block.data(), block.size());
    fine = EVP_DigestUpdate(hash.get(), block.data(), file.gcount()) == 1;
  }
  std::array<unsigned char, 32> digest{};
  if (!fine || !file.eof() || EVP_DigestFinal_ex(hash.get(), digest.data(), nullptr) != 1) {
    throw InputError(path + ": cannot be read for its SHA-256");
  }
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace sparsemark::detail
