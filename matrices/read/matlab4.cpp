// A .mat file of version 4. matio takes a sparse matrix's triplets to be sorted by column, and so misreads SciPy's.
// Each variable is five integers (type, rows, columns, whether complex, length of the name), the name, and the values
// by columns. The type's decimal digits are the byte order, 0, the number type, and dense, text or sparse. A sparse
// matrix is a table of triplets, of which the last gives the shape.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "matrices/errors.hpp"
#include "matrices/read/binary_arrays.hpp"
#include "matrices/read/entry_list.hpp"
#include "matrices/read/formats.hpp"
#include "matrices/support/limits.hpp"

namespace sparsemark::detail {
namespace {

HostMatrix from_table(const TextFile& file, const HostArray<double>& table, std::int64_t length) {
  const auto whole = [&](std::int64_t at, double least, double most) {
    const double number = table[at];
    if (number < least || number > most || number != std::trunc(number)) {
      file.fail(
          fmt::format("triplet {} has the index {}, not one from {} to {}", at % length + 1, number, least, most));
    }
    return static_cast<std::int32_t>(number);
  };
  const auto rows = whole(length - 1, 0, max_dimension), cols = whole(2 * length - 1, 0, max_dimension);
  require_room(file.name(), rows, cols, length, assembled_entry_bytes);
  EntryList entries;
  for (std::int64_t k = 0; k < length - 1; ++k) {
    entries.add(file, {whole(k, 1, rows), whole(length + k, 1, cols), table[2 * length + k]});
  }
  return entries.assemble(rows, cols, 1, 1);
}

void read_variable(TextFile& file, Variables& variables) {
  const bool big_endian = file.peek(4).substr(0, 3) == std::string_view("\0\0\3", 3) ||
                          file.peek(4).substr(0, 3) == std::string_view("\0\0\4", 3);
  const bool swapped = big_endian != big_endian_host;
  const auto header = read_wholes<std::int64_t>(file, {'i', 4, swapped}, 5, 0, max_dimension, "header's numbers");
  const auto rows = header[1], cols = header[2], stored = header[0] / 10 % 10, kind = header[0] % 10;
  if (header[0] / 100 != (big_endian ? 10 : 0) || stored > 5 || kind > 2 || header[3] > 1 || header[4] > 4096) {
    file.fail("cannot be read as a .mat file: it is damaged, or of no known version");
  }
  std::string name = read_exactly(file, header[4], "variable's name");
  name.resize(std::min(name.find('\0'), name.size()));
  const std::array<NumberType, 6> types{{{'f', 8}, {'f', 4}, {'i', 4}, {'i', 2}, {'u', 2}, {'u', 1}}};
  const NumberType type{types[stored].kind, types[stored].bytes, swapped};
  const double count = (1.0 + header[3]) * rows * cols;
  if (file.size() && count * type.bytes > *file.size()) {
    file.fail(fmt::format("{:.0f} values declared, more than a file of {} bytes can hold", count, *file.size()));
  }
  require_room(file.name(), rows, cols, count, sizeof(double) + csr_entry_bytes);
  auto values = read_reals(file, type, static_cast<std::int64_t>(count), "values");

  const bool text = kind == 1, sparse = kind == 2;
  if (header[3] == 1 || (sparse && cols == 4)) {
    variables.push_back({name, rows, cols, sparse, [where = file.name()]() -> HostMatrix {
                           throw UnsupportedInput(where + ": complex matrices are not supported");
                         }});
  } else if (sparse) {
    if (rows == 0 || cols != 3) file.fail(fmt::format("a sparse matrix is a {} x {} table, not triplets", rows, cols));
    variables.push_back(loaded_variable(name, from_table(file, values, rows)));
  } else if (!text) {
    variables.push_back(dense_variable(name, rows, cols, std::move(values), true));
  }
}

}  // namespace

Variables read_matlab4(TextFile& file) {
  Variables variables;
  while (!file.peek(1).empty()) read_variable(file, variables);
  return variables;
}

}  // namespace sparsemark::detail
