#include "matrices/read/mat_elements.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <new>

#include "matrices/errors.hpp"
#include "matrices/read/binary_arrays.hpp"

namespace sparsemark::detail {
namespace {

constexpr std::int64_t header_bytes = 128;

/// Octave gives a sparse logical matrix the class of a dense one, which is uint8. Its first array shows the difference:
/// row indices as int32, where a dense one has bytes. `start` is the start of a file of one variable.
void mend_sparse_logical(std::string& start) {
  constexpr std::size_t flags_at = header_bytes + 16, name_at = header_bytes + 40;
  constexpr std::uint32_t logical_uint8 = 0x209, int32_type = 5, sparse_class = 5;
  const bool big_endian = start[header_bytes - 2] == 'M';
  const auto word_at = [&](std::size_t at) {
    double number = 0;
    if (at + 4 <= start.size()) to_doubles(&start[at], {'u', 4, big_endian != big_endian_host}, 1, &number);
    return static_cast<std::uint32_t>(number);
  };
  // Up to four bytes are packed into their tag, with their length in its upper half.
  const std::size_t name_bytes = word_at(name_at) > 0xffff ? 0 : (std::size_t{word_at(name_at + 4)} + 7) / 8 * 8;
  if ((word_at(flags_at) & 0x2ff) == logical_uint8 && (word_at(name_at + 8 + name_bytes) & 0xffff) == int32_type) {
    start[flags_at + (big_endian ? 3 : 0)] = sparse_class;
  }
}

class InflatedMatFile : public ByteSource {
 public:
  InflatedMatFile(const SeekableFile& file, const MatElement& element)
      : name_(file.name()),
        file_(file.path(), std::ios::binary),
        header_(header_bytes, '\0'),
        left_(element.bytes),
        declared_(element.inflated_bytes) {
    file_.read(header_.data(), header_bytes).seekg(element.start);
    if (inflateInit(&stream_) != Z_OK) throw std::bad_alloc();
  }
  InflatedMatFile(const InflatedMatFile&) = delete;
  InflatedMatFile& operator=(const InflatedMatFile&) = delete;
  ~InflatedMatFile() override { inflateEnd(&stream_); }

  std::size_t read(char* into, std::size_t capacity) override {
    if (stream_.total_out == 0 && !ended_) {
      constexpr std::size_t variable_header_bytes = 128;
      header_.resize(header_bytes + variable_header_bytes);
      header_.resize(header_bytes + inflate_into(&header_[header_bytes], variable_header_bytes));
      mend_sparse_logical(header_);
    }
    if (const auto count = header_.copy(into, capacity); count > 0) {
      header_.erase(0, count);
      return count;
    }
    return inflate_into(into, capacity);
  }

  bool compressed() const override { return true; }

 private:
  std::size_t inflate_into(char* into, std::size_t capacity) {
    stream_.next_out = reinterpret_cast<Bytef*>(into);
    stream_.avail_out = static_cast<uInt>(capacity);
    while (stream_.avail_out > 0 && !ended_) {
      if (stream_.avail_in == 0) {
        const auto count = file_.read(input_.data(), std::min<std::int64_t>(left_, input_.size())).gcount();
        left_ -= count;
        stream_.next_in = reinterpret_cast<Bytef*>(input_.data());
        stream_.avail_in = static_cast<uInt>(count);
      }
      const int status = inflate(&stream_, Z_NO_FLUSH);
      ended_ = status == Z_STREAM_END;
      if (status != Z_OK && !ended_) {
        throw InputError(fmt::format("{}: a compressed variable is damaged: {}", name_,
                                     stream_.msg != nullptr ? stream_.msg : "it ends too soon"));
      }
    }
    if (declared_ > 0 && static_cast<std::int64_t>(stream_.total_out) > declared_ + 16) {
      throw InputError(name_ + ": a compressed variable expands past the length that it declares");
    }
    return capacity - stream_.avail_out;
  }

  std::string name_;
  std::ifstream file_;
  std::string header_;
  std::int64_t left_;
  std::int64_t declared_;  ///< 0 while it is not known
  std::array<char, 1 << 16> input_{};
  z_stream stream_{};
  bool ended_ = false;
};

/// Walks the tags of uncompressed arrays. matio would read past the end of one that has fewer values than its shape.
class ArrayChecker {
 public:
  ArrayChecker(const std::string& name, std::ifstream& stream, NumberType word)
      : name_(name), stream_(stream), word_(word) {}

  /// An array's parts are its flags, its shape, its name, and then its values or the arrays within it.
  void check(std::int64_t at, std::int64_t end, int depth = 0) {
    constexpr std::int64_t array_type = 14, logical_flag = 0x200;
    constexpr std::array<int, 14> type_bytes{0, 1, 1, 2, 2, 4, 4, 4, 0, 8, 0, 0, 8, 8};
    if (depth > 64) fail("arrays are nested too deeply");
    bool dense = false;
    double values = 1;
    for (int part = 0; at + 8 <= end; ++part) {
      const auto tag = word_at(at), type = tag % 65536;
      const bool small = tag >= 65536;  // Its bytes are within its tag.
      const auto start = at + (small ? 4 : 8), bytes = small ? tag / 65536 : word_at(at + 4);
      if (type == array_type) check(start, std::min(start + bytes, end), depth + 1);
      if (type != array_type && start + bytes > end) fail("a part of an array runs past its end");
      if (part == 0)
        dense = word_at(start) % 256 >= 6 && word_at(start) % 256 <= 15 && (word_at(start) & logical_flag) == 0;
      if (part == 1 && dense && bytes == 8) values = static_cast<double>(word_at(start)) * word_at(start + 4);
      if (part == 1 && bytes != 8) dense = false;
      if (part == 3 && dense && type < 14 && values * type_bytes[type] > bytes) {
        fail(fmt::format("{:.0f} values declared, more than an array of {} bytes can hold", values, bytes));
      }
      at = small ? at + 8 : start + (bytes + 7) / 8 * 8;
    }
  }

 private:
  std::int64_t word_at(std::int64_t at) {
    std::array<char, 4> bytes{};
    stream_.seekg(at).read(bytes.data(), bytes.size());
    double number = 0;
    to_doubles(bytes.data(), word_, 1, &number);
    return static_cast<std::int64_t>(number);
  }

  [[noreturn]] void fail(const std::string& cause) const { throw InputError(name_ + ": " + cause); }

  const std::string& name_;
  std::ifstream& stream_;
  NumberType word_;
};

}  // namespace

std::vector<MatElement> mat_elements(const SeekableFile& file) {
  constexpr std::int64_t compressed_type = 15, cell_class = 1, struct_class = 2;
  std::ifstream stream(file.path(), std::ios::binary);
  const NumberType word{'u', 4, (stream.seekg(header_bytes - 2).get() == 'M') != big_endian_host};
  const auto word_at = [&](const char* bytes) {
    double number = 0;
    to_doubles(bytes, word, 1, &number);
    return static_cast<std::int64_t>(number);
  };

  std::vector<MatElement> elements;
  std::int64_t members_bytes = 0;
  for (std::int64_t at = header_bytes; at < file.bytes(); at = elements.back().start + elements.back().bytes) {
    std::array<char, 8> tag{};
    stream.seekg(at).read(tag.data(), tag.size());
    const MatElement element{at + 8, word_at(&tag[4]), word_at(tag.data()) == compressed_type};
    if (word_at(tag.data()) == 0) break;  // Padding.
    if (element.start + element.bytes > file.bytes()) {
      throw InputError(fmt::format("{}: is cut short: a variable ends at byte {}, and the file has {}", file.name(),
                                   element.start + element.bytes, file.bytes()));
    }
    elements.push_back(element);
    if (!element.compressed) {
      ArrayChecker(file.name(), stream, word).check(element.start, element.start + element.bytes);
      continue;
    }
    // matio inflates the whole of a struct or a cell just to list it.
    std::array<char, header_bytes + 20> start{};
    TextFile(file.name(), inflated_mat_file(file, element)).read_bytes(start.data(), start.size());
    const auto inflated = word_at(&start[header_bytes + 4]), type = word_at(&start[header_bytes + 16]) % 256;
    elements.back().inflated_bytes = std::max<std::int64_t>(inflated, 1);
    elements.back().has_members = type == cell_class || type == struct_class;
    members_bytes += elements.back().has_members ? inflated : 0;
    if (members_bytes > most_inflated_bytes(file.bytes())) {
      throw InputError(fmt::format("{}: its structs and cells would expand to {} MB; save it without compression",
                                   file.name(), members_bytes / 1'000'000));
    }
  }
  return elements;
}

std::unique_ptr<ByteSource> inflated_mat_file(const SeekableFile& file, const MatElement& element) {
  return std::make_unique<InflatedMatFile>(file, element);
}

}  // namespace sparsemark::detail
