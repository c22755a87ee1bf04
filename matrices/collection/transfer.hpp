#pragma once

#include <optional>
#include <string>

#include "matrices/support/output_file.hpp"

namespace sparsemark::detail {

// Defined in curl_transfer.cpp, or in no_transfer.cpp in a build without libcurl and OpenSSL.

struct TransferFailure {
  std::string cause;
  bool worth_retrying = false;
};

/// One attempt, following redirects, with a progress bar called `label` if standard error is a terminal.
/// Throws InputError if the file cannot be written, and UnsupportedInput if this build cannot download.
std::optional<TransferFailure> download(const std::string& url, StagedFile& into, const std::string& label,
                                        long timeout_seconds);

/// In hexadecimal. Empty in a build that cannot download.
std::string sha256_of_file(const std::string& path);

}  // namespace sparsemark::detail
