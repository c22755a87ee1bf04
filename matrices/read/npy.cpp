#include <fmt/format.h>

#include <utility>

#include "matrices/errors.hpp"
#include "matrices/read/numpy.hpp"
#include "matrices/support/limits.hpp"

namespace sparsemark::detail {
namespace {

constexpr auto npos = std::string_view::npos;

/// What follows a key in the header, a Python literal: {'descr': '<f8', 'fortran_order': False, 'shape': (6,), }
std::string_view after_key(const TextFile& file, std::string_view header, const std::string& key) {
  const auto at = std::min(header.find("'" + key + "'"), header.find('"' + key + '"'));
  const auto colon = header.find(':', at);
  const auto rest = colon == npos ? std::string_view() : trimmed(header.substr(colon + 1));
  if (rest.empty()) file.fail("the .npy header has no " + key);
  return rest;
}

std::vector<std::int64_t> parse_shape(const TextFile& file, std::string_view text) {
  const auto end = text.find(')');
  if (text[0] != '(' || end == npos) file.fail("the .npy header's shape is no tuple: " + excerpt(text));
  auto lengths = split_at(text.substr(1, end - 1), ',');
  if (lengths.back().empty()) lengths.pop_back();
  if (lengths.size() > 8) file.fail(fmt::format("the array has {} dimensions", lengths.size()));
  std::vector<std::int64_t> shape;
  for (const auto& length : lengths) {
    const auto number = parse_whole(length.substr(0, length.find('L')));  // Python 2 wrote 6L.
    if (!number || *number < 0) file.fail("the .npy header's shape has the length " + excerpt(length));
    shape.push_back(*number);
  }
  return shape;
}

std::pair<std::int64_t, std::int64_t> rows_and_columns(const NpyHeader& header) {
  return {header.shape.empty() ? 1 : header.shape[0], header.shape.size() < 2 ? 1 : header.shape[1]};
}

}  // namespace

double NpyHeader::elements() const {
  double product = 1;
  for (const auto length : shape) product *= length;
  return product;
}

NumberType NpyHeader::number_type(const std::string& where) const {
  const char kind = descr.size() > 1 ? descr[1] : 'V';
  if (kind == 'c') throw UnsupportedInput(where + ": complex matrices are not supported");
  if (kind == 'O') {
    throw InputError(where +
                     ": holds pickled Python objects, which are never read; save a sparse matrix with "
                     "scipy.sparse.save_npz");
  }
  const auto bytes = descr.size() > 2 && descr.size() < 5 ? parse_whole(descr.substr(2)).value_or(0) : 0;
  const NumberType type{kind == 'b' ? 'u' : kind, static_cast<int>(bytes),
                        !descr.empty() && descr[0] == (big_endian_host ? '<' : '>')};
  if (type.supported()) return type;
  throw InputError(fmt::format("{}: holds {}, not real numbers", where, descr.empty() ? "records" : excerpt(descr)));
}

NpyHeader read_npy_header(TextFile& file) {
  const std::string start = read_exactly(file, 8, ".npy header");
  if (start.rfind(npy_magic, 0) != 0) file.fail("is no .npy file");
  const int version = static_cast<unsigned char>(start[6]);
  if (version < 1 || version > 3) file.fail(fmt::format("has .npy version {}; the known ones are 1 to 3", version));
  const NumberType length_type{'u', version == 1 ? 2 : 4, big_endian_host};
  double length = 0;
  to_doubles(read_exactly(file, length_type.bytes, ".npy header").data(), length_type, 1, &length);
  if (length > 1 << 16) file.fail(fmt::format("declares a .npy header of {:.0f} bytes", length));
  const std::string text = read_exactly(file, static_cast<std::size_t>(length), ".npy header");

  NpyHeader header;
  if (const auto descr = after_key(file, text, "descr"); descr[0] == '\'' || descr[0] == '"') {
    header.descr = descr.substr(1, descr.find(descr[0], 1) - 1);
  }
  header.fortran_order = after_key(file, text, "fortran_order")[0] == 'T';
  header.shape = parse_shape(file, after_key(file, text, "shape"));
  return header;
}

void require_npy_end(TextFile& file) {
  if (!file.peek(1).empty()) file.fail("more bytes follow the array than its header declares");
}

HostMatrix read_npy_matrix(TextFile& file, const NpyHeader& header) {
  const NumberType type = header.number_type(file.name());
  if (header.shape.size() > 2) file.fail(fmt::format("the array has {} dimensions, not 1 or 2", header.shape.size()));
  if (file.size() && header.elements() * type.bytes > *file.size()) {
    file.fail(
        fmt::format("{:.0f} values declared, more than a file of {} bytes can hold", header.elements(), *file.size()));
  }
  const auto [rows, cols] = rows_and_columns(header);
  require_room(file.name(), rows, cols, header.elements(), sizeof(double) + csr_entry_bytes);
  const auto values = read_reals(file, type, rows * cols, "values");
  require_npy_end(file);
  return from_dense(rows, cols, values, header.fortran_order);
}

Variable npy_variable(std::string name, const NpyHeader& header, std::function<HostMatrix()> load) {
  const auto [rows, cols] = rows_and_columns(header);
  return {std::move(name), rows, cols, false, std::move(load)};
}

}  // namespace sparsemark::detail
