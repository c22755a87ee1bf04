#include "matrices/read/formats.hpp"

#include <fmt/format.h>

#include <cmath>
#include <filesystem>

#include "matrices/errors.hpp"
#include "matrices/read/fields.hpp"
#include "matrices/read/matrix_market.hpp"
#include "matrices/read/numpy.hpp"
#include "matrices/read/seekable_file.hpp"
#include "matrices/support/parallel.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail {
namespace {

bool starts_with(std::string_view text, std::string_view start) { return text.substr(0, start.size()) == start; }

/// In lower case, and before any compression's.
std::string extension_of(std::filesystem::path path) {
  while (is_packed_extension(path.extension())) path.replace_extension();
  return lower_case(path.extension().string());
}

Format binary_format_of(TextFile& file) {
  const auto start = file.peek(128);
  if (starts_with(start, npy_magic)) return Format::npy;
  if (starts_with(start, "PK\3\4") || starts_with(start, "PK\5\6")) return Format::npz;
  if (looks_like_petsc(start)) return Format::petsc;
  // A .mat file's text may be anything. Its version and byte order follow.
  for (const char* mark : {"\0\1IM", "\1\0MI", "\0\2IM", "\2\0MI"}) {
    if (start.size() >= 128 && start.substr(124, 4) == std::string_view(mark, 4)) return Format::matlab;
  }
  // Version 4 has no mark, but starts with a number below 5000.
  const auto zeros = std::string_view("\0\0", 2);
  const bool small = start.size() >= 20 && (start.substr(0, 2) == zeros || start.substr(2, 2) == zeros);
  return small && extension_of(file.name()) == ".mat" ? Format::matlab4 : Format::unknown;
}

/// How many lines come before a Matrix Market banner, if there is one. They are blank or a title.
std::optional<std::int64_t> lines_before_banner(std::string_view head) {
  auto rest = head;
  const auto title = take_title(rest);
  for (std::int64_t line = 0; line < title; ++line) {
    if (is_market_banner(trimmed(take_line(head)))) return line;
  }
  return std::nullopt;
}

Variables read_market(TextFile& file) {
  for (auto lines = lines_before_banner(file.head()).value_or(0); lines > 0; --lines) file.next_raw_line();
  return read_matrix_market(file, file.next_line());  // It reports an unknown format as a missing banner.
}

Variables read_binary(TextFile& file, Format format, const FileSpec& spec) {
  if (format == Format::npz) {
    spec.allow_only({"variable", "format"}, "a .npz file");
    const auto archive = std::make_shared<SeekableFile>(file);
    auto members = zip_members(archive->path(), archive->name());
    for (auto& member : members) member.open = [archive, open = member.open] { return open(); };
    return read_npz(archive->name(), archive->bytes(), members, spec);
  }
  if (format == Format::npy) {
    spec.allow_only({}, "a .npy file");
    const NpyHeader header = read_npy_header(file);
    return {npy_variable("A", header, [&file, header] { return read_npy_matrix(file, header); })};
  }
  spec.allow_only({"variable"}, format == Format::petsc ? "a PETSc file" : "a .mat file");
  if (format == Format::matlab4) return read_matlab4(file);
  return format == Format::petsc ? read_petsc(file) : read_matlab(file);
}

/// For the formats that hold one matrix.
HostMatrix read_single(TextFile& file, Format format, const FileSpec& spec) {
  if (format == Format::triplets) {
    spec.allow_only({"format", "base", "sizes", "rows", "cols", "symmetry"}, "triplets or an edge list");
    return read_triplets(file, spec);
  }
  if (format == Format::csr_text) {
    spec.allow_only({"format"}, "CSR text; add format=triplets if that is what this is");
    return read_csr_text(file);
  }
  spec.allow_only({}, "this file's format");
  return format == Format::boeing ? read_boeing(file) : format == Format::metis ? read_metis(file) : read_hypre(file);
}

}  // namespace

Format format_of(TextFile& file) {
  if (const Format binary = binary_format_of(file); binary != Format::unknown) return binary;
  const auto head = file.head();
  if (lines_before_banner(head)) return Format::market;
  if (has_metis_name(file.name())) return Format::metis;
  if (looks_like_boeing(head)) return Format::boeing;
  if (looks_like_octave(head)) return Format::octave;
  // Under these names, triplets are a Matrix Market file that has lost the banner which gave its symmetry.
  const auto extension = extension_of(file.name());
  if (extension != ".mtx" && extension != ".mm" && extension != ".csr") {
    if (looks_like_hypre_matrix(head, file.name())) return Format::hypre_matrix;
    if (looks_like_hypre_vector(head, file.name())) return Format::hypre_vector;
    if (looks_like_triplets(head)) return Format::triplets;
  }
  return looks_like_csr_text(head) ? Format::csr_text : Format::unknown;
}

Variables read_variables(TextFile& file, const FileSpec& spec) {
  Format format = format_of(file);
  if (is_binary(format)) return read_binary(file, format, spec);
  if (spec.format == "csc") file.fail("format=csc applies only to a .npz file");
  if (!spec.format.empty() && format != Format::market)
    format = spec.format == "csr" ? Format::csr_text : Format::triplets;
  if (starts_with(file.head(), "Octave-1-") || starts_with(file.head(), "\x89HDF")) {
    file.fail("Octave's own binary format and plain HDF5 are not read; save with -text or -v7");
  }
  if (format == Format::market || format == Format::unknown || format == Format::octave) {
    if (format != Format::unknown) spec.allow_only({"variable"}, "this file's format");
    return format == Format::octave ? read_octave(file) : read_market(file);
  }
  Variables one;
  one.push_back(loaded_variable("A", read_single(file, format, spec)));
  return one;
}

bool holds_matrix(TextFile& file) {
  const Format format = format_of(file);
  if (format == Format::unknown || format == Format::hypre_vector) return false;
  if (format == Format::triplets) return first_lines(file.head(), 2).size() == 2;
  if (format == Format::petsc && starts_with_petsc_matrix(file.peek(8))) return true;
  if (format == Format::npz && extension_of(file.name()) != ".npz") return false;
  if (format != Format::octave && !is_binary(format)) return true;
  const Variables variables = read_variables(file, {});
  return std::any_of(variables.begin(), variables.end(), [](const Variable& v) { return v.sparse || !v.is_vector(); });
}

HostMatrix load_variable(const TextFile& file, const Variable& variable) {
  HostMatrix matrix = variable.load();
  // Each value was finite as it was read.
  const auto k = find_first(matrix.entries(), [&](std::int64_t i) { return !std::isfinite(matrix.values[i]); });
  if (k == matrix.entries()) return matrix;
  const auto row = std::upper_bound(matrix.offsets.begin(), matrix.offsets.end(), k) - matrix.offsets.begin();
  file.fail(fmt::format("the duplicate entries in row {}, column {} sum to infinity, which is not a finite double", row,
                        matrix.columns[k] + 1));
}

HostMatrix read_matrix(TextFile& file, const FileSpec& spec) {
  const Variables variables = read_variables(file, spec);
  return load_variable(file, choose_matrix(variables, file.name(), spec.variable));
}

}  // namespace sparsemark::detail
