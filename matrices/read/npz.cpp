// scipy.sparse.save_npz writes the arrays `format`, `shape` and `data`, and by format:
//   csr, csc, bsr   indptr and indices; bsr's data is (blocks, R, C)
//   coo             row and col, or coords
//   dia             offsets; data[d, j] is in column j of the diagonal offsets[d]
// Every header is held against the others before any large array is inflated.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "matrices/errors.hpp"
#include "matrices/read/compressed_lines.hpp"
#include "matrices/read/numpy.hpp"
#include "matrices/support/limits.hpp"
#include "matrices/support/parallel.hpp"

namespace sparsemark::detail {
namespace {

struct Array {
  ZipMember member;
  NpyHeader header;

  /// At its first element.
  TextFile open(const std::string& archive) const {
    TextFile file(archive, member.open());
    read_npy_header(file);
    return file;
  }
};

class SparseArchive {
 public:
  SparseArchive(std::string where, double bytes, std::map<std::string, Array> arrays, const std::string& chosen_format)
      : where_(std::move(where)), bytes_(bytes), arrays_(std::move(arrays)) {
    const double dimensions = header("shape").elements();
    if (dimensions != 1 && dimensions != 2) fail(fmt::format("the array has {} dimensions, not 1 or 2", dimensions));
    const auto shape = wholes<std::int64_t>("shape", 0, std::int64_t{1} << 53, "sizes");
    one_dimension_ = shape.size() == 1;
    rows = one_dimension_ ? 1 : shape[0];
    cols = shape.back();
    require_room(where_, rows, cols, 0, 0);
    format_ = arrays_.count("format") > 0 ? stored_format() : inferred_format(chosen_format);
    if (!chosen_format.empty() && chosen_format != format_) fail("its format is " + excerpt(format_));
  }

  HostMatrix load() const {
    const NumberType type = header("data").number_type(where_);
    const double entries = header("data").elements();
    require_few_duplicates(where_, rows, cols, entries);
    require_room(where_, rows, cols, entries, assembled_entry_bytes);
    if (format_ == "dia") return load_diagonals();
    // Deflate reaches 1000 to 1 on constant bytes. The indices of a matrix are never that.
    if (const double inflated = entries * (type.bytes + 4); inflated > 64e6 && inflated > 500 * bytes_) {
      fail(fmt::format("{:.0f} bytes would expand to {:.0f} entries, far more than a real matrix does", bytes_,
                       entries));
    }
    if (format_ == "coo") return load_coordinates();
    if (format_ == "bsr") return load_blocks();
    if (format_ != "csr" && format_ != "csc") fail("has the unknown format " + excerpt(format_));
    const bool by_columns = format_ == "csc";
    auto lines = read_lines(by_columns ? cols : rows, by_columns ? rows : cols, entries);
    lines.by_columns = by_columns;
    lines.values = values();
    return assemble_lines(rows, cols, std::move(lines), Symmetry::general);
  }

  std::int64_t rows = 0;
  std::int64_t cols = 0;

 private:
  [[noreturn]] void fail(const std::string& cause) const { throw InputError(where_ + ": " + cause); }

  const NpyHeader& header(const std::string& name) const {
    if (arrays_.count(name) == 0) fail("has no array called " + name);
    return arrays_.at(name).header;
  }

  void require_elements(const std::string& name, double expected) const {
    const double found = header(name).elements();
    if (found != expected) fail(fmt::format("{} has {:.0f} elements, where {:.0f} are due", name, found, expected));
  }

  template <class T>
  HostArray<T> wholes(const std::string& name, std::int64_t least, std::int64_t most, const char* what) const {
    TextFile file = arrays_.at(name).open(where_);
    auto numbers =
        read_wholes<T>(file, header(name).number_type(file.name()), header(name).elements(), least, most, what);
    require_npy_end(file);
    return numbers;
  }

  HostArray<double> values() const {
    TextFile file = arrays_.at("data").open(where_);
    auto numbers = read_reals(file, header("data").number_type(file.name()), header("data").elements(), "values");
    require_npy_end(file);
    return numbers;
  }

  /// It is three bytes, or three UTF-32 characters.
  std::string stored_format() const {
    if (header("format").descr == "|O") header("format").number_type(where_);
    TextFile file = arrays_.at("format").open(where_);
    std::string name(file.peek(16).substr(0, 16));
    name.erase(std::remove(name.begin(), name.end(), '\0'), name.end());
    return name;
  }

  /// For the arrays saved one by one with numpy.savez.
  std::string inferred_format(const std::string& chosen) const {
    if (arrays_.count("indptr") == 0) return "coo";
    if (chosen == "csr" || chosen == "csc") return chosen;
    if (rows != cols) return header("indptr").elements() == rows + 1 ? "csr" : "csc";
    fail(
        fmt::format("does not say whether it is stored by rows or by columns; choose with {0}:format=csr or "
                    "{0}:format=csc",
                    where_));
  }

  /// All but the values.
  CompressedLines read_lines(std::int64_t count, std::int64_t length, std::int64_t entries) const {
    require_elements("indptr", count + 1);
    require_elements("indices", entries);
    CompressedLines lines;
    lines.starts = wholes<std::int64_t>("indptr", 0, entries, "pointers");
    if (!lines.spans(entries)) fail(fmt::format("indptr does not rise from 0 to the {} entries", entries));
    lines.indices = wholes<std::int32_t>("indices", 0, length - 1, "indices");
    return lines;
  }

  /// Calls list(k, add) for each stored value, which calls add(row, column, value) if it is an entry.
  template <class List>
  std::vector<EntryBatch> batches_of(std::int64_t count, const List& list) const {
    constexpr std::int64_t batch_length = 1 << 16;
    std::vector<EntryBatch> batches(ceil_divide(count, batch_length));
    for_each_task(batches.size(), [&](std::int64_t batch) {
      std::vector<Entry> entries;
      const auto add = [&](std::int64_t row, std::int64_t column, double value) {
        entries.push_back({static_cast<std::int32_t>(row), static_cast<std::int32_t>(column), value});
      };
      for (auto k = batch * batch_length; k < std::min(count, (batch + 1) * batch_length); ++k) list(k, add);
      batches[batch] = EntryBatch(entries, rows);
    });
    return batches;
  }

  HostMatrix load_coordinates() const {
    const auto count = static_cast<std::int64_t>(header("data").elements());
    HostArray<std::int32_t> row, column;
    if (arrays_.count("coords") > 0) {
      require_elements("coords", one_dimension_ ? count : 2 * count);
      const auto both = wholes<std::int32_t>("coords", 0, std::max(rows, cols) - 1, "indices");
      const bool pairs = header("coords").fortran_order;
      for (std::int64_t k = 0; k < count; ++k) {
        row.push_back(one_dimension_ ? 0 : both[pairs ? 2 * k : k]);
        column.push_back(both[one_dimension_ ? k : pairs ? 2 * k + 1 : count + k]);
        if (row[k] >= rows || column[k] >= cols) fail(fmt::format("entry {} of coords is outside the shape", k + 1));
      }
    } else {
      require_elements("row", count);
      require_elements("col", count);
      row = wholes<std::int32_t>("row", 0, rows - 1, "row indices");
      column = wholes<std::int32_t>("col", 0, cols - 1, "column indices");
    }
    auto batches =
        batches_of(count, [&, data = values()](std::int64_t k, auto add) { add(row[k], column[k], data[k]); });
    row = column = HostArray<std::int32_t>();
    return assemble(rows, cols, std::move(batches));
  }

  HostMatrix load_blocks() const {
    const NpyHeader& blocks = header("data");
    const auto& shape = blocks.shape;
    if (shape.size() != 3 || shape[1] == 0 || shape[2] == 0 || rows % shape[1] != 0 || cols % shape[2] != 0) {
      fail("data does not hold blocks that divide the matrix");
    }
    const auto lines = read_lines(rows / shape[1], cols / shape[2], shape[0]);
    auto batches = batches_of(blocks.elements(), [&, data = values()](std::int64_t k, auto add) {
      const bool fortran = blocks.fortran_order;
      const auto block = fortran ? k % shape[0] : k / shape[2] / shape[1];
      const auto i = (fortran ? k / shape[0] : k / shape[2]) % shape[1];
      const auto j = fortran ? k / shape[0] / shape[1] : k % shape[2];
      const auto line = std::upper_bound(lines.starts.begin(), lines.starts.end(), block) - lines.starts.begin() - 1;
      add(line * shape[1] + i, lines.indices[block] * shape[2] + j, data[k]);
    });
    return assemble(rows, cols, std::move(batches));
  }

  /// A zero cannot be told from padding, and is dropped as SciPy drops it.
  HostMatrix load_diagonals() const {
    const NpyHeader& diagonals = header("data");
    const auto& shape = diagonals.shape;
    if (shape.size() != 2) fail("data does not hold a row for each diagonal");
    require_elements("offsets", shape[0]);
    require_room(where_, 0, 0, shape[0], sizeof(std::int32_t));
    const auto offsets = wholes<std::int32_t>("offsets", -max_dimension, max_dimension, "offsets");
    auto batches = batches_of(diagonals.elements(), [&, data = values()](std::int64_t k, auto add) {
      const auto column = diagonals.fortran_order ? k / shape[0] : k % shape[1];
      const auto row = column - offsets[diagonals.fortran_order ? k % shape[0] : k / shape[1]];
      if (row >= 0 && row < rows && column < cols && data[k] != 0) add(row, column, data[k]);
    });
    return assemble(rows, cols, std::move(batches));
  }

  std::string where_;
  double bytes_;
  std::map<std::string, Array> arrays_;
  std::string format_;
  bool one_dimension_ = false;
};

}  // namespace

Variables read_npz(const std::string& where, double archive_bytes, const std::vector<ZipMember>& members,
                   const FileSpec& spec) {
  std::map<std::string, Array> arrays;
  for (const auto& member : members) {
    const auto stem = member.name.size() - 4;
    if (member.name.size() < 4 || member.name.substr(stem) != ".npy") continue;
    TextFile file(where, member.open());
    arrays[member.name.substr(0, stem)] = {member, read_npy_header(file)};
  }
  if (arrays.empty()) throw InputError(where + ": is a zip archive with no .npy member; unpack it and give the folder");

  Variables variables;
  const auto has = [&](const char* name) { return arrays.count(name) > 0; };
  if (has("data") && (has("format") || has("indptr") || (has("row") && has("col")))) {
    const auto sparse = std::make_shared<SparseArchive>(where, archive_bytes, arrays, spec.format);
    variables.push_back({"A", sparse->rows, sparse->cols, true, [sparse] { return sparse->load(); }});
    for (const char* part : {"format", "shape", "data", "indptr", "indices", "row", "col", "coords", "offsets"}) {
      arrays.erase(part);
    }
  }
  for (const auto& [name, array] : arrays) {
    // Scalars and text are notes. A pickle stays, so that asking for it says why it is not read.
    const auto& descr = array.header.descr;
    if (descr != "|O" && (array.header.shape.empty() || descr.find_first_of("SU") != std::string::npos)) continue;
    variables.push_back(npy_variable(name, array.header, [where, array = array] {
      TextFile file = array.open(where);
      return read_npy_matrix(file, array.header);
    }));
  }
  return variables;
}

}  // namespace sparsemark::detail
