#include "matrices/read/binary_arrays.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

#include "matrices/errors.hpp"

namespace sparsemark::detail {
namespace {

/// Few enough to stay in cache between reading and converting.
constexpr std::int64_t piece_length = 1 << 14;

template <class Stored>
void convert(const char* bytes, bool swapped, std::int64_t count, double* into) {
  constexpr auto size = sizeof(Stored);
  for (std::int64_t i = 0; i < count; ++i, bytes += size) {
    Stored number{};
    if (!swapped) {
      std::memcpy(&number, bytes, size);
    } else if constexpr (size == 4 || size == 8) {
      std::conditional_t<size == 4, std::uint32_t, std::uint64_t> bits = 0;
      std::memcpy(&bits, bytes, size);
      bits = size == 4 ? __builtin_bswap32(bits) : __builtin_bswap64(bits);
      std::memcpy(&number, &bits, size);
    } else {
      std::reverse_copy(bytes, bytes + size, reinterpret_cast<char*>(&number));
    }
    into[i] = static_cast<double>(number);
  }
}

template <class Signed>
void convert_whole(const char* bytes, NumberType type, std::int64_t count, double* into) {
  (type.kind == 'i' ? convert<Signed> : convert<std::make_unsigned_t<Signed>>)(bytes, type.swapped, count, into);
}

double half_precision(int bits) {
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  const double size = exponent == 31  ? std::numeric_limits<double>::infinity()
                      : exponent == 0 ? std::ldexp(fraction, -24)
                                      : std::ldexp(fraction + 1024, exponent - 25);
  return bits >> 15 ? -size : size;
}

/// Calls take(first, length, bytes) for each piece of the array.
template <class Take>
void read_pieces(TextFile& file, NumberType type, std::int64_t count, const char* what, const Take& take) {
  HostArray<char> piece(std::min(count, piece_length) * type.bytes);
  for (std::int64_t first = 0; first < count; first += piece_length) {
    const auto length = std::min(piece_length, count - first);
    const std::int64_t found = file.read_bytes(piece.data(), length * type.bytes) / type.bytes;
    if (found < length) file.fail(fmt::format("the file ends after {} of its {} {}", first + found, count, what));
    take(first, length, piece.data());
  }
}

}  // namespace

bool NumberType::supported() const {
  if (bytes == 2 || bytes == 4 || bytes == 8) return kind == 'f' || kind == 'i' || kind == 'u';
  return kind == 'f' ? bytes == sizeof(long double) : bytes == 1 && (kind == 'i' || kind == 'u');
}

void to_doubles(const char* bytes, NumberType type, std::int64_t count, double* into) {
  if (type.kind != 'f') {
    if (type.bytes == 1) return convert_whole<std::int8_t>(bytes, type, count, into);
    if (type.bytes == 2) return convert_whole<std::int16_t>(bytes, type, count, into);
    if (type.bytes == 4) return convert_whole<std::int32_t>(bytes, type, count, into);
    return convert_whole<std::int64_t>(bytes, type, count, into);
  }
  if (type.bytes == 8) return convert<double>(bytes, type.swapped, count, into);
  if (type.bytes == 4) return convert<float>(bytes, type.swapped, count, into);
  if (type.bytes != 2) return convert<long double>(bytes, type.swapped, count, into);
  convert<std::uint16_t>(bytes, type.swapped, count, into);
  for (std::int64_t i = 0; i < count; ++i) into[i] = half_precision(static_cast<int>(into[i]));
}

void require_finite(const std::string& where, const HostArray<double>& values) {
  const auto bad = std::find_if(values.begin(), values.end(), [](double value) { return !std::isfinite(value); });
  if (bad == values.end()) return;
  throw InputError(fmt::format("{}: value {} of {} is {}, which is not a finite double", where,
                               bad - values.begin() + 1, values.size(), *bad));
}

std::string read_exactly(TextFile& file, std::size_t bytes, const char* what) {
  std::string text(bytes, '\0');
  if (file.read_bytes(text.data(), bytes) < bytes) file.fail(fmt::format("the file ends within its {}", what));
  return text;
}

HostArray<double> read_reals(TextFile& file, NumberType type, std::int64_t count, const char* what) {
  HostArray<double> values(count);
  read_pieces(file, type, count, what, [&](std::int64_t first, std::int64_t length, const char* bytes) {
    to_doubles(bytes, type, length, values.data() + first);
  });
  require_finite(file.name(), values);
  return values;
}

template <class T>
HostArray<T> read_wholes(TextFile& file, NumberType type, std::int64_t count, std::int64_t least, std::int64_t most,
                         const char* what) {
  if (type.kind == 'f' && count > 0) file.fail(fmt::format("the {} are not integers", what));
  // A double holds any size or index that fits in memory exactly.
  const auto low = static_cast<double>(least), high = std::min(static_cast<double>(most), 0x1p53);
  HostArray<T> numbers(count);
  HostArray<double> wide(std::min(count, piece_length));
  read_pieces(file, type, count, what, [&](std::int64_t first, std::int64_t length, const char* bytes) {
    to_doubles(bytes, type, length, wide.data());
    for (std::int64_t i = 0; i < length; ++i) {
      if (wide[i] < low || wide[i] > high) {
        file.fail(fmt::format("number {} of the {} is {:.0f}, not from {} to {:.0f}", first + i + 1, what, wide[i],
                              least, high));
      }
      numbers[first + i] = static_cast<T>(wide[i]);
    }
  });
  return numbers;
}

template HostArray<std::int32_t> read_wholes(TextFile&, NumberType, std::int64_t, std::int64_t, std::int64_t,
                                             const char*);
template HostArray<std::int64_t> read_wholes(TextFile&, NumberType, std::int64_t, std::int64_t, std::int64_t,
                                             const char*);

}  // namespace sparsemark::detail
