#pragma once
// Test matrices with small whole-number values. Every sum of their products is exact, even in float and in any order,
// so a kernel must match the oracle bit for bit.

#include <cstdint>
#include <string>
#include <vector>

namespace sparsemark::test {

struct Entry {
  int column;
  int value;
};

struct Rows {
  std::string name;
  int cols = 0;
  std::vector<std::vector<Entry>> rows;
};

/// The shapes that break kernels, one of each.
std::vector<Rows> edge_cases();

/// A random shape, with a random mixture of stencil-like, scattered, empty and long rows.
Rows random_rows(unsigned seed);

/// Each entry becomes three, in consecutive columns.
Rows in_triples(Rows a);

/// The same pattern, with values that differ from row to row.
Rows varied(Rows a, bool symmetric);

/// The edge cases, and some random rows.
std::vector<Rows> all_shapes();

/// The five-point Laplacian on an n × n grid, with `shift` added to the diagonal.
Rows laplacian(int n, int shift = 0);

Rows diagonal(const std::vector<int>& values);

/// From −4 to 4.
std::vector<double> whole_numbers(std::size_t count, unsigned seed);

/// αAx + βy by the definition.
std::vector<double> oracle(const Rows& a, double alpha, const std::vector<double>& x, double beta,
                           const std::vector<double>& y);

}  // namespace sparsemark::test
