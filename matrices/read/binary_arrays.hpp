#pragma once

#include <cstdint>
#include <string>

#include "matrices/host_matrix.hpp"
#include "matrices/read/text_file.hpp"

namespace sparsemark::detail {

/// How a binary file stores a number.
struct NumberType {
  char kind = 'f';  ///< as NumPy has them: f for IEEE 754, i for signed and u for unsigned
  int bytes = 8;
  bool swapped = false;  ///< whether the byte order is not this machine's

  bool supported() const;
};

constexpr bool big_endian_host = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;

/// Converts numbers of a supported type.
void to_doubles(const char* bytes, NumberType type, std::int64_t count, double* into);

/// Throws InputError, starting with `where`, at the first value that is NaN or infinite.
void require_finite(const std::string& where, const HostArray<double>& values);

// These read the next bytes of a file. They throw InputError if it ends first, naming `what` was being read.

std::string read_exactly(TextFile& file, std::size_t bytes, const char* what);

/// Also refuses values that are not finite. The caller has made sure that so many fit in memory.
HostArray<double> read_reals(TextFile& file, NumberType type, std::int64_t count, const char* what);

/// Likewise for whole numbers, which must be from `least` to `most`. T is std::int32_t or std::int64_t.
template <class T>
HostArray<T> read_wholes(TextFile& file, NumberType type, std::int64_t count, std::int64_t least, std::int64_t most,
                         const char* what);

}  // namespace sparsemark::detail
