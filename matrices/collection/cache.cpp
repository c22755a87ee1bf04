#include "matrices/collection/cache.hpp"

#include <fmt/format.h>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <thread>

#include "matrices/collection/names.hpp"
#include "matrices/collection/transfer.hpp"
#include "matrices/errors.hpp"
#include "matrices/read/formats.hpp"
#include "matrices/support/limits.hpp"
#include "matrices/support/output_file.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail {
namespace {

/// An empty variable counts as unset.
std::string variable(const char* name, const std::string& suffix, const std::string& otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value + suffix : otherwise;
}

}  // namespace

CollectionSettings collection_settings() {
  CollectionSettings settings;
  settings.cache = variable("HOME", "/.cache/sparsemark/matrices", "");
  settings.cache = variable("XDG_CACHE_HOME", "/sparsemark/matrices", settings.cache);
  settings.cache = variable("SPARSEMARK_CACHE", "/matrices", settings.cache);
  settings.cache = variable("SPARSEMARK_MATRIX_CACHE", "", settings.cache);

  settings.url = variable("SPARSEMARK_COLLECTION_URL", "", "https://sparse.tamu.edu");
  settings.url.erase(settings.url.find_last_not_of('/') + 1);

  const auto offline = lower_case(variable("SPARSEMARK_OFFLINE", "", "0"));
  settings.offline = offline != "0" && offline != "no" && offline != "false" && offline != "off";

  const auto timeout = variable("SPARSEMARK_COLLECTION_TIMEOUT", "", "30");
  settings.timeout_seconds = parse_whole(timeout).value_or(0);
  if (settings.timeout_seconds < 1 || settings.timeout_seconds > 3600) {
    throw InputError("SPARSEMARK_COLLECTION_TIMEOUT: " + why_not_whole("the count of seconds", timeout, 1, 3600));
  }
  return settings;
}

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

namespace {

std::string without_group(const std::string& name) { return name.substr(name.find('/') + 1); }

TextFile open_matrix(const std::string& path, const std::string& name) {
  auto source = open_member(path, without_group(name), "");
  if (!source)
    throw InputError(fmt::format("{0}: is no archive with the member {1}/{1}.mtx", path, without_group(name)));
  return {path, std::move(source)};
}

void require_as_indexed(const TextFile& file, const IndexEntry& entry, std::int64_t rows, std::int64_t cols,
                        std::int64_t entries) {
  if (rows == entry.rows && cols == entry.cols && entries == entry.entries) return;
  throw InputError(fmt::format("{}: is {} x {} with {} entries, but the index says {} x {} with {}", file.name(), rows,
                               cols, entries, entry.rows, entry.cols, entry.entries));
}

/// Counts the entries without keeping them, so that a login node can fetch what only a compute node can hold.
void check_archive(const std::string& path, const IndexEntry& entry) {
  require_whole_archive(path);
  TextFile file = open_matrix(path, entry.spec());
  const bool mirrored = lower_case(file.next_line()).find("general") == std::string::npos;
  auto line = file.next_line();
  while (!line.empty() && line.front() == '%') line = file.next_line();
  const auto rows = parse_whole(take_word(line)).value_or(0);
  const auto cols = parse_whole(take_word(line)).value_or(0);
  std::int64_t entries = 0;
  while (!(line = file.next_line()).empty()) {
    const auto row = take_word(line);
    if (row.front() != '%') entries += mirrored && row != take_word(line) ? 2 : 1;
  }
  require_as_indexed(file, entry, rows, cols, entries);
}

}  // namespace

std::string fetch_archive(const std::string& name) {
  require_archive_support(name);
  return fetch_file(archive_file(name), name,
                    [&](const std::string& path) { check_archive(path, cached_entry(name).value()); });
}

std::unique_ptr<ByteSource> open_archive_member(const std::string& name, const std::string& suffix) {
  const auto path = fetch_archive(name);
  require_unchanged(archive_file(name));
  return open_member(path, without_group(name), suffix);
}

HostMatrix load_collection_matrix(const std::string& name) {
  const auto entry = cached_entry(name);
  if (entry && !entry->real) throw UnsupportedInput(name + ": complex matrices are not supported");
  if (entry) require_room(name, entry->rows, entry->cols, entry->entries, assembled_entry_bytes);
  const auto path = fetch_archive(name);
  require_unchanged(archive_file(name));
  TextFile file = open_matrix(path, name);
  auto matrix = read_matrix(file);
  if (entry) require_as_indexed(file, *entry, matrix.rows, matrix.cols, matrix.entries());
  return matrix;
}

}  // namespace sparsemark::detail
