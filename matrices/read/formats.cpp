#include "matrices/read/formats.hpp"

#include <fmt/format.h>

#include <cmath>

#include "matrices/errors.hpp"
#include "matrices/read/matrix_market.hpp"
#include "matrices/support/parallel.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail {
namespace {

HostMatrix read_any_format(TextFile& file) {
  const Format format = format_of(file);
  if (format == Format::boeing) return read_boeing(file);
  if (format == Format::csr_text) return read_csr_text(file);
  if (format == Format::metis) return read_metis(file);
  return read_matrix_market(file, file.next_line());  // It reports an unknown format as a missing banner.
}

}  // namespace

Format format_of(TextFile& file) {
  const auto head = file.head();
  std::string_view first;
  for (auto rest = head; first.empty() && !rest.empty();) first = trimmed(take_line(rest));
  if (is_market_banner(first)) return Format::market;
  if (has_metis_name(file.name())) return Format::metis;
  if (looks_like_boeing(head)) return Format::boeing;
  return looks_like_csr_text(head) ? Format::csr_text : Format::unknown;
}

HostMatrix read_matrix(TextFile& file) {
  HostMatrix matrix = read_any_format(file);
  // Each value was finite as it was read.
  const auto k = find_first(matrix.entries(), [&](std::int64_t i) { return !std::isfinite(matrix.values[i]); });
  if (k == matrix.entries()) return matrix;
  const auto row = std::upper_bound(matrix.offsets.begin(), matrix.offsets.end(), k) - matrix.offsets.begin();
  throw InputError(
      fmt::format("{}: the duplicate entries in row {}, column {} sum to infinity, which is not a finite double",
                  file.name(), row, matrix.columns[k] + 1));
}

}  // namespace sparsemark::detail
