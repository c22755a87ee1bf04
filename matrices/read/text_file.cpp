#include "matrices/read/text_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

#include "matrices/errors.hpp"
#include "matrices/read/kept_pipes.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail {
namespace {

constexpr std::size_t longest_line_bytes = 256 << 20;

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.substr(text.substr(0, mark.size()) == mark ? mark.size() : 0);
}

}  // namespace

void require_file(const std::string& path) {
  if (access(path.c_str(), R_OK) != 0) throw InputError(path + ": " + system_cause());
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    throw InputError(path + ": is a folder, not a file");
  }
}

std::string_view take_line(std::string_view& text) {
  const auto line = text.substr(0, std::find_if(text.begin(), text.end(), is_line_end) - text.begin());
  text.remove_prefix(line.size());
  if (!text.empty()) text.remove_prefix(text.substr(0, 2) == "\r\n" ? 2 : 1);
  return line;
}

TextFile::TextFile(const std::string& path) : name_(path) {
  require_file(path);
  source_ = open_source(path_to_read(path));
  name_ = source_->name_within(path);
  std::error_code error;
  const auto bytes = std::filesystem::file_size(path, error);
  if (!error && !source_->compressed()) size_ = bytes;
}

TextFile::TextFile(std::string name, std::unique_ptr<ByteSource> source, std::size_t block_bytes)
    : name_(source->name_within(std::move(name))), source_(std::move(source)), block_bytes_(block_bytes) {}

std::string_view TextFile::head() {
  while (block_.size() < 4096) {
    const auto more = read_lines();
    if (more.empty()) break;
    block_ += more;
  }
  return without_byte_order_mark(block_);
}

std::optional<std::string_view> TextFile::next_raw_line() {
  if (taken_ == block_.size()) {
    block_ = read_lines();
    taken_ = 0;
    if (block_.empty()) return std::nullopt;
  }
  auto rest = std::string_view(block_).substr(taken_);
  const auto line = take_line(rest);
  taken_ = block_.size() - rest.size();
  return ++line_ == 1 ? without_byte_order_mark(line) : line;
}

std::string_view TextFile::next_line() {
  while (const auto line = next_raw_line()) {
    if (const auto text = trimmed(*line); !text.empty()) return text;
  }
  return {};
}

std::string TextFile::next_block() {
  if (taken_ == block_.size()) return read_lines();
  return block_.substr(std::exchange(taken_, block_.size()));
}

std::string_view TextFile::peek(std::size_t count) {
  if (!block_.empty()) return block_;
  for (auto held = unfinished_line_.size(); held < count; held = unfinished_line_.size()) {
    unfinished_line_.resize(count);
    unfinished_line_.resize(held + source_->read(unfinished_line_.data() + held, count - held));
    if (unfinished_line_.size() == held) break;
  }
  return unfinished_line_;
}

std::size_t TextFile::read_bytes(char* into, std::size_t count) {
  if (count == 0) return 0;
  std::size_t done = unfinished_line_.copy(into, count);
  unfinished_line_.erase(0, done);
  while (done < count) {
    const auto more = source_->read(into + done, count - done);
    if (more == 0) break;
    done += more;
  }
  return done;
}

std::string TextFile::read_lines() {
  if (!std::exchange(encoding_known_, true)) {
    if (const auto mark = peek(2).substr(0, 2); mark == "\xFF\xFE" || mark == "\xFE\xFF") {
      source_ = from_utf16(name_, std::exchange(unfinished_line_, {}), std::move(source_));
    }
  }
  std::string text = std::exchange(unfinished_line_, {});
  while (text.size() <= longest_line_bytes) {
    const auto held = text.size();
    text.resize(held + block_bytes_);
    text.resize(held + source_->read(text.data() + held, block_bytes_));
    if (text.size() == held) return text;

    auto fresh = std::string_view(text).substr(held);
    if (fresh.back() == '\r') fresh.remove_suffix(1);  // Its LF may come with the next read.
    if (const auto last = fresh.find_last_of("\r\n"); last != std::string_view::npos) {
      unfinished_line_ = text.substr(held + last + 1);
      text.resize(held + last + 1);
      return text;
    }
  }
  throw InputError(fmt::format("{}: has a line of more than {} MiB", name_, longest_line_bytes >> 20));
}

std::string TextFile::place(std::int64_t line) const {
  return fmt::format("{}:{}", name_, std::max<std::int64_t>(line, 1));
}

void TextFile::fail(std::int64_t line, const std::string& cause) const { throw InputError(place(line) + ": " + cause); }

void TextFile::fail(const std::string& cause) const { throw InputError(name_ + ": " + cause); }

void TextFile::require_length(std::int64_t line, double entries, int entry_bytes) const {
  // A small file is read instead, which gives the exact count.
  if (size_ && entries > 1e6 && entries * entry_bytes > static_cast<double>(*size_)) {
    fail(line, fmt::format("{:.0f} entries declared, more than a file of {} bytes can hold", entries, *size_));
  }
}

}  // namespace sparsemark::detail
