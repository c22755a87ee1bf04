#include "matrices/collection/cache.hpp"

#include <fmt/format.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <thread>

#include "matrices/collection/settings.hpp"
#include "matrices/collection/transfer.hpp"
#include "matrices/errors.hpp"
#include "matrices/support/file_lock.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail {
namespace {

namespace fs = std::filesystem;

constexpr int most_attempts = 4;
constexpr std::chrono::milliseconds first_pause(500);

/// Empty if there is no record.
std::string recorded_sha256(const std::string& path) {
  std::string digest;
  std::ifstream(path + ".sha256") >> digest;
  return digest;
}

/// The record goes first, so that a downloaded file is never without it.
void commit_with_sha256(StagedFile& staged, const fs::path& path) {
  StagedFile record(path.string() + ".sha256");
  record.write(fmt::format("{}  {}\n", sha256_of_file(staged.finish()), path.filename().string()));
  record.commit();
  staged.commit();
}

/// A rejected file is worth another attempt: where no length was announced, that is how a cut connection shows.
std::optional<TransferFailure> rejection(const std::string& path,
                                         const std::function<void(const std::string&)>& check) {
  try {
    check(path);
    return std::nullopt;
  } catch (const InputError& error) {
    std::string cause = error.what();
    if (cause.rfind(path, 0) == 0) cause.replace(0, path.size(), "what arrived");
    return TransferFailure{cause, true};
  }
}

}  // namespace

std::string cache_path(const std::string& file) {
  const auto folder = collection_settings().cache;
  if (folder.empty()) throw InputError("there is no folder for the matrix cache; set SPARSEMARK_MATRIX_CACHE or HOME");
  return fs::path(folder) / file;
}

bool is_cached(const std::string& file) {
  std::error_code ignored;
  return !collection_settings().cache.empty() && fs::is_regular_file(cache_path(file), ignored);
}

std::string fetch_file(const std::string& file, const std::string& label,
                       const std::function<void(const std::string&)>& check) {
  auto path = cache_path(file);
  if (is_cached(file)) return path;
  const auto settings = collection_settings();
  if (settings.offline) {
    throw InputError(fmt::format("{}: {} is not cached, and offline mode forbids downloading it", label, path));
  }
  if (std::error_code error; !fs::create_directories(fs::path(path).parent_path(), error) && error) {
    throw InputError(fmt::format("{}: cannot be written: {}", path, lower_case(error.message())));
  }
  const FileLock lock(path, FileLock::IfHeld::wait);
  const auto url = settings.url + "/" + file;
  for (int attempt = 1; !is_cached(file); ++attempt) {
    StagedFile staged(path);
    auto failure = download(url, staged, label, settings.timeout_seconds);
    if (!failure) failure = rejection(staged.finish(), check);
    if (!failure) {
      commit_with_sha256(staged, path);
    } else if (failure->worth_retrying && attempt < most_attempts) {
      std::this_thread::sleep_for(first_pause * (1 << (attempt - 1)));
    } else {
      throw InputError(fmt::format("{}: cannot download {}: {}{}", label, url, failure->cause,
                                   attempt > 1 ? fmt::format(" ({} attempts)", attempt) : ""));
    }
  }
  return path;
}

std::string cached_sha256(const std::string& file) {
  if (!is_cached(file)) return {};
  const auto digest = recorded_sha256(cache_path(file));
  return digest.empty() ? sha256_of_file(cache_path(file)) : digest;
}

void require_unchanged(const std::string& file) {
  const auto path = cache_path(file);
  const auto recorded = recorded_sha256(path);
  if (recorded.empty()) return;
  if (const auto digest = sha256_of_file(path); !digest.empty() && digest != recorded) {
    throw InputError(path + ": no longer has its recorded SHA-256; delete it to download it again");
  }
}

}  // namespace sparsemark::detail
