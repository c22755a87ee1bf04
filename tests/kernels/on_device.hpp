#pragma once

#include <gtest/gtest.h>

#include "kernels/views.hpp"
#include "tests/kernels/patterns.hpp"

namespace sparsemark::test {

using Space = Kokkos::SPARSEMARK_SPACE;

using Wide = CsrMatrix<Space, double, std::int64_t>;
using MatrixTypes = testing::Types<CsrMatrix<Space, double>, CsrMatrix<Space, float>, Wide>;

template <class T>
using Owned = Kokkos::View<T*, Space::memory_space>;

template <class T, class From>
Owned<T> to_device(const std::vector<From>& values) {
  Owned<T> view("test", values.size());
  const auto mirror = Kokkos::create_mirror_view(view);
  for (std::size_t i = 0; i < values.size(); ++i) mirror(i) = static_cast<T>(values[i]);
  Kokkos::deep_copy(view, mirror);
  return view;
}

template <class T>
std::vector<double> to_host(const Owned<T>& view) {
  Kokkos::fence();
  const auto mirror = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return {mirror.data(), mirror.data() + mirror.size()};
}

template <class Matrix>
struct OnDevice {
  explicit OnDevice(const Rows& a) {
    std::vector<std::size_t> ends{0};
    std::vector<int> all_columns;
    std::vector<int> all_values;
    for (const auto& row : a.rows) {
      for (const Entry& entry : row) {
        all_columns.push_back(entry.column);
        all_values.push_back(entry.value);
      }
      ends.push_back(all_columns.size());
    }
    offsets = to_device<typename Matrix::Offset>(ends);
    columns = to_device<typename Matrix::Column>(all_columns);
    values = to_device<typename Matrix::Scalar>(all_values);
    matrix = {static_cast<std::int64_t>(a.rows.size()), a.cols, offsets, columns, values};
  }

  Owned<typename Matrix::Offset> offsets;
  Owned<typename Matrix::Column> columns;
  Owned<typename Matrix::Scalar> values;
  Matrix matrix;
};

}  // namespace sparsemark::test
