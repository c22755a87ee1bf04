#include "matrices/part.hpp"

#include <cmath>
#include <map>
#include <regex>

#include "matrices/errors.hpp"
#include "matrices/recipe.hpp"
#include "matrices/support/rows.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail {
namespace {

/// Where a row's entries on the columns from `low` up to `high` begin and end.
std::pair<std::int64_t, std::int64_t> entries_within(const HostMatrix& a, std::int64_t row, std::int64_t low,
                                                     std::int64_t high) {
  auto begin = a.offsets[row];
  auto end = a.offsets[row + 1];
  while (begin < end && a.columns[begin] < low) ++begin;
  while (begin < end && a.columns[end - 1] >= high) --end;
  return {begin, end};
}

}  // namespace

std::vector<std::int32_t> outside_columns(const MatrixPart& part, std::int64_t from, std::int64_t to) {
  const HostMatrix& a = part.own;
  std::vector<std::int32_t> columns;
  std::copy_if(a.columns.begin() + a.offsets[from], a.columns.begin() + a.offsets[to], std::back_inserter(columns),
               [&](std::int32_t column) { return column < part.first + from || column >= part.first + to; });
  std::sort(columns.begin(), columns.end());
  columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
  return columns;
}

std::vector<std::int32_t> ghosts_of(const MatrixPart& part) {
  const std::vector<std::int32_t> needed = outside_columns(part, 0, part.own.rows);
  std::vector<std::int32_t> ghosts;
  for (auto begin = needed.begin(); begin != needed.end();) {
    const auto end =
        std::lower_bound(begin, needed.end(), *std::upper_bound(part.starts.begin(), part.starts.end(), *begin));
    if (const std::int32_t last = end[-1]; end - begin >= 0.9 * (last - *begin + 1)) {
      for (std::int32_t column = *begin; column <= last; ++column) ghosts.push_back(column);
    } else {
      ghosts.insert(ghosts.end(), begin, end);
    }
    begin = end;
  }
  return ghosts;
}

Blocks split_into_blocks(const MatrixPart& part) {
  const HostMatrix& a = part.own;
  const auto inside = [&](std::int64_t row) { return entries_within(a, row, part.first, part.first + a.rows); };
  Blocks blocks;
  blocks.ghosts = ghosts_of(part);
  blocks.interior = matrix_by_rows(a.rows, a.rows, [&](std::int64_t row, auto emit) {
    for (auto [k, end] = inside(row); k < end; ++k) emit(a.columns[k] - part.first, a.values[k]);
  });
  for (std::int32_t row = 0; row < a.rows; ++row) {
    if (inside(row) != std::pair{a.offsets[row], a.offsets[row + 1]}) blocks.border_rows.push_back(row);
  }
  blocks.border = matrix_by_rows(blocks.border_rows.size(), blocks.ghosts.size(), [&](std::int64_t i, auto emit) {
    const std::int64_t row = blocks.border_rows[i];
    const auto [begin, end] = inside(row);
    for (auto k = a.offsets[row]; k < begin; ++k) emit(a.columns[k], a.values[k]);
    for (auto k = end; k < a.offsets[row + 1]; ++k) emit(a.columns[k], a.values[k]);
  });
  for_each_index(blocks.border.entries(), [&](std::int64_t k) {
    std::int32_t& column = blocks.border.columns[k];
    column = std::lower_bound(blocks.ghosts.begin(), blocks.ghosts.end(), column) - blocks.ghosts.begin();
  });
  return blocks;
}

std::string scaled_spec(const std::string& spec, double factor) {
  if (!plan_rows(spec)) return {};
  static const std::map<std::string, std::string> other_keys{
      {"fem", "nodes"}, {"mesh", "cells"}, {"rmat", "scale"}, {"tile", "copies|entries"}};
  const std::string lower = lower_case(spec);
  const std::string name(trimmed(lower.substr(0, lower.find(':'))));
  const std::string key = other_keys.count(name) > 0 ? other_keys.at(name) : "n";
  // The last such option, since a tile's source may have one too.
  std::smatch found;
  if (!std::regex_search(lower, found, std::regex("^.*[:,]\\s*(?:" + key + ")\\s*=\\s*([^,\\s]+)"))) return {};
  const double size = parse_real(found.str(1)).value_or(0);
  const bool grid = name == "stencil" || name == "poisson" || name == "elasticity";
  const int axes = !grid ? 1 : std::regex_search(lower, std::regex(R"(points\s*=\s*[59]|dim\s*=\s*2)")) ? 2 : 3;
  const double scaled = name == "rmat" ? size + std::log2(factor) : size * std::pow(factor, 1.0 / axes);
  std::string result = spec;
  result.replace(found.position(1), found.length(1), std::to_string(std::llround(scaled)));
  try {
    plan_rows(result);
  } catch (const InputError&) {
    return {};
  }
  return result;
}

}  // namespace sparsemark::detail
