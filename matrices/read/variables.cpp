#include "matrices/read/variables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <memory>
#include <utility>

#include "matrices/errors.hpp"
#include "matrices/support/rows.hpp"
#include "matrices/support/text.hpp"

namespace sparsemark::detail {
namespace {

using Candidates = std::vector<const Variable*>;

template <class Test>
Candidates those(const Variables& variables, const Test& test) {
  Candidates found;
  for (const auto& variable : variables) {
    if (test(variable)) found.push_back(&variable);
  }
  return found;
}

bool any(const Variable& /*variable*/) { return true; }

std::string listed(const Candidates& candidates) {
  constexpr std::size_t most = 8;
  std::vector<std::string> items;
  for (std::size_t i = 0; i < std::min(most, candidates.size()); ++i) {
    items.push_back(
        fmt::format("{} ({} x {})", excerpt(candidates[i]->name), candidates[i]->rows, candidates[i]->cols));
  }
  if (candidates.size() > most) items.emplace_back("...");
  return items.empty() ? "none" : fmt::format("{}", fmt::join(items, ", "));
}

/// With its dot, or empty.
std::string struct_of(const Variable& variable) { return variable.name.substr(0, variable.name.rfind('.') + 1); }
std::string field_of(const Variable& variable) { return variable.name.substr(struct_of(variable).size()); }

const Variable& named(const Variables& variables, const std::string& file, const std::string& name) {
  auto found = those(variables, [&](const Variable& v) { return v.name == name; });
  if (!found.empty()) return *found.back();  // As in a file that was appended to.
  found = those(variables, [&](const Variable& v) {
    return lower_case(v.name) == lower_case(name) || lower_case(field_of(v)) == lower_case(name);
  });
  if (found.size() == 1) return *found[0];
  throw InputError(fmt::format("{}: has no matrix or vector called {}; it holds {}", file, excerpt(name),
                               listed(those(variables, any))));
}

const Variable& only(const Candidates& found, const std::string& file, const char* several) {
  if (found.size() == 1) return *found[0];
  if (found.empty()) throw InputError(file + ": holds no matrix or vector of numbers");
  throw InputError(fmt::format("{0}: holds {1} {2}: {3}; choose one with {0}:variable=NAME", file, found.size(),
                               several, listed(found)));
}

}  // namespace

Variable loaded_variable(std::string name, HostMatrix matrix) {
  const auto held = std::make_shared<HostMatrix>(std::move(matrix));
  return {std::move(name), held->rows, held->cols, true, [held] { return std::move(*held); }};
}

Variable dense_variable(std::string name, std::int64_t rows, std::int64_t cols, HostArray<double> values,
                        bool by_columns) {
  const auto held = std::make_shared<HostArray<double>>(std::move(values));
  return {std::move(name), rows, cols, false, [=] { return from_dense(rows, cols, *held, by_columns); }};
}

HostMatrix from_dense(std::int64_t rows, std::int64_t cols, const HostArray<double>& values, bool by_columns) {
  const bool keep_zeros = rows == 1 || cols == 1;
  return matrix_by_rows(rows, cols, [&](std::int64_t row, auto emit) {
    for (std::int64_t column = 0; column < cols; ++column) {
      const double value = values[by_columns ? column * rows + row : row * cols + column];
      if (value != 0 || keep_zeros) emit(column, value);
    }
  });
}

const Variable& choose_matrix(const Variables& variables, const std::string& file, const std::string& name) {
  if (!name.empty()) return named(variables, file, name);
  // The collection's struct has other matrices beside A. A dense oblong beside a matrix is coordinates or several b.
  const auto in_problem = [](const Variable& v) { return v.name.rfind("Problem.", 0) == 0 && v.name != "Problem.A"; };
  const auto is_matrix = [&](const Variable& v) { return v.rows > 1 && v.cols > 1 && !in_problem(v); };
  auto found = those(variables, [&](const Variable& v) { return is_matrix(v) && (v.sparse || v.rows == v.cols); });
  if (found.empty()) found = those(variables, [&](const Variable& v) { return v.sparse && !in_problem(v); });
  if (found.empty()) found = those(variables, is_matrix);
  if (found.empty()) found = those(variables, any);
  return only(found, file, "matrices");
}

const Variable& choose_vector(const Variables& variables, const std::string& file, const std::string& name) {
  if (!name.empty()) return named(variables, file, name);
  if (variables.size() == 1) return variables[0];
  auto found = those(variables, [](const Variable& v) {
    return v.is_vector() && (lower_case(field_of(v)) == "b" || lower_case(field_of(v)) == "rhs");
  });
  if (found.empty()) found = those(variables, [](const Variable& v) { return v.is_vector() && v.rows != v.cols; });
  if (found.empty())
    throw InputError(fmt::format("{}: holds no vector; it holds {}", file, listed(those(variables, any))));
  return only(found, file, "vectors");
}

const Variable* right_hand_side_of(const Variables& variables, const Variable& matrix) {
  const auto fitting = those(variables, [&](const Variable& v) {
    return &v != &matrix && v.is_vector() && (v.rows == 1 ? v.cols : v.rows) == matrix.rows &&
           struct_of(v) == struct_of(matrix);
  });
  for (const std::string& name : std::vector<std::string>{matrix.right_hand_side, "b", "rhs", "f"}) {
    for (const Variable* vector : fitting) {
      if (lower_case(field_of(*vector)) == name) return vector;
    }
  }
  return nullptr;
}

}  // namespace sparsemark::detail
