#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "matrices/errors.hpp"
#include "matrices/read/byte_source.hpp"

namespace sparsemark::detail {
namespace {

class Utf16Source : public ByteSource {
 public:
  Utf16Source(const std::string& name, std::string start, std::unique_ptr<ByteSource> rest)
      : held_(std::move(start)), rest_(std::move(rest)), converter_(iconv_open("UTF-8", "UTF-16")) {
    if (reinterpret_cast<std::intptr_t>(converter_) == -1) throw InputError(name + ": is UTF-16; save it as UTF-8");
  }
  Utf16Source(const Utf16Source&) = delete;
  Utf16Source& operator=(const Utf16Source&) = delete;
  ~Utf16Source() override { iconv_close(converter_); }

  /// `capacity` must hold a character. What is no character becomes a question mark, for a parser to refuse.
  std::size_t read(char* into, std::size_t capacity) override {
    const auto held = held_.size();
    held_.resize(std::max(held, capacity));
    std::size_t size = held;
    while (size < held_.size()) {
      const auto count = rest_->read(held_.data() + size, held_.size() - size);
      if (count == 0) break;
      size += count;
    }
    held_.resize(size);
    char* from = held_.data();
    char* to = into;
    iconv(converter_, &from, &size, &to, &capacity);
    if (to == into && size > 0) {
      *to++ = '?';
      size -= std::min<std::size_t>(size, 2);
    }
    held_.erase(0, held_.size() - size);
    return to - into;
  }

  bool compressed() const override { return rest_->compressed(); }

 private:
  std::string held_;
  std::unique_ptr<ByteSource> rest_;
  iconv_t converter_;
};

}  // namespace

std::unique_ptr<ByteSource> from_utf16(const std::string& name, std::string start, std::unique_ptr<ByteSource> rest) {
  return std::make_unique<Utf16Source>(name, std::move(start), std::move(rest));
}

}  // namespace sparsemark::detail
