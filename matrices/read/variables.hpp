#pragma once
// Every file is read as a list of variables, most as a list of one. This chooses among them.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "matrices/host_matrix.hpp"

namespace sparsemark::detail {

struct Variable {
  std::string name;  ///< a struct's field is `STRUCT.FIELD`
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  bool sparse = false;
  std::function<HostMatrix()> load;  ///< may be called once; throws InputError
  std::string right_hand_side{};     ///< the name of its b, where the format pairs them by position

  bool is_vector() const { return rows == 1 || cols == 1; }
};

using Variables = std::vector<Variable>;

/// A sparse variable that has been read already.
Variable loaded_variable(std::string name, HostMatrix matrix);

/// A dense one, with its values by rows or by columns.
Variable dense_variable(std::string name, std::int64_t rows, std::int64_t cols, HostArray<double> values,
                        bool by_columns);

/// A dense matrix's zeros are dropped, unless it is one row or one column.
HostMatrix from_dense(std::int64_t rows, std::int64_t cols, const HostArray<double>& values, bool by_columns);

// These return the variable called `name`, or with an empty name the only one that fits. Otherwise they throw
// InputError, starting with `file` and saying how to choose.
const Variable& choose_matrix(const Variables& variables, const std::string& file, const std::string& name);
const Variable& choose_vector(const Variables& variables, const std::string& file, const std::string& name);

/// The vector of the matrix's height that is called b, rhs or f, in the same struct. Null if there is none.
const Variable* right_hand_side_of(const Variables& variables, const Variable& matrix);

}  // namespace sparsemark::detail
