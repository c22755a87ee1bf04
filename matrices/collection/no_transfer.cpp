#include "matrices/collection/transfer.hpp"
#include "matrices/errors.hpp"

namespace sparsemark::detail {

std::optional<TransferFailure> download(const std::string& url, StagedFile&, const std::string& label, long) {
  throw UnsupportedInput(label + ": this build cannot download; rebuild with libcurl and OpenSSL, or copy " + url +
                         " into the matrix cache");
}

std::string sha256_of_file(const std::string&) { return {}; }

}  // namespace sparsemark::detail
