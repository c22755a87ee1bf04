#include "tests/kernels/patterns.hpp"

#include <algorithm>
#include <functional>
#include <random>

namespace sparsemark::test {
namespace {

int below(std::mt19937& random, int limit) { return static_cast<int>(random() % limit); }
int nonzero(std::mt19937& random) { return (1 + below(random, 3)) * (below(random, 2) == 0 ? 1 : -1); }

/// Row i has `length(i)` entries in random columns: unsorted, and some of them repeated.
Rows scattered(const std::string& name, int rows, int cols, const std::function<int(int)>& length) {
  std::mt19937 random(rows);
  Rows a{name, cols, std::vector<std::vector<Entry>>(rows)};
  for (int i = 0; i < rows; ++i) {
    for (int k = length(i); k > 0; --k) a.rows[i].push_back({below(random, cols), nonzero(random)});
  }
  return a;
}

Rows uniform(const std::string& name, int rows, int cols, int length) {
  return scattered(name, rows, cols, [=](int) { return length; });
}

/// Columns that lie exactly `span` apart within any slice or tile, far from column 0, in rows long enough for unrolled
/// loops.
Rows spanning(int span) {
  constexpr int low = 70007;
  std::vector<Entry> row(16);
  for (int k = 0; k < 16; ++k) row[k] = {k % 8 == 3 ? low + span : low + k % 8 * 2, 1 + k % 3};
  return {"span " + std::to_string(span), low + span + 1, std::vector(70, row)};
}

}  // namespace

std::vector<Rows> edge_cases() {
  std::vector<Rows> cases{
      uniform("no rows", 0, 5, 0),
      uniform("no columns", 5, 0, 0),
      uniform("no entries", 5000, 77, 0),
      uniform("one entry", 1, 1, 1),
      uniform("wide", 3, 200000, 40),
      uniform("tall", 5000, 3, 2),
      uniform("all rows long", 300, 4000, 300),
      uniform("rows that end with a merge tile", 5, 900, 2047),
      scattered("empty rows", 9000, 500, [](int i) { return i % 7 == 3 && i > 2500 && i < 6000 ? 5 : 0; }),
      scattered("one huge row", 700, 90000, [](int i) { return i == 350 ? 100000 : 2; }),
      scattered("huge first and last rows", 40, 999, [](int i) { return i % 39 == 0 ? 9000 : 0; }),
      scattered("around a GPU's longest sliced row", 200, 999, [](int i) { return 126 + i % 5; }),
      scattered("around a CPU's longest sliced row", 200, 999, [](int i) { return 253 + i % 5; }),
      scattered("power law", 9001, 70000, [](int i) { return 3000 / (1 + i * 7919 % 2000); }),
      scattered("a square with long rows", 2000, 2000, [](int i) { return i % 500 == 7 ? 6000 : i % 3; }),
      scattered("many empty rows, then entries", 200000, 9, [](int i) { return i > 199000 ? 300 : 0; }),
      uniform("rows that end with a packed tile", 40, 900, 256),
      in_triples(scattered("near", 333, 400, [](int i) { return 5 + i % 7; })),
      in_triples(scattered("far", 333, 90000, [](int i) { return 5 + i % 7; })),
      scattered("a long row in every 256", 9000, 999, [](int i) { return i % 256 == 0 ? 100 : 1; }),
      scattered("a long row in every 32", 3000, 999, [](int i) { return i % 32 == 0 ? 40 : 2; }),
      laplacian(37),
      laplacian(130),
      spanning(65534),
      spanning(65535),
      spanning(65536),
  };
  for (const int rows : {15, 16, 17, 31, 32, 33, 255, 257, 4097}) {
    cases.push_back(scattered(std::to_string(rows) + " rows", rows, rows, [](int i) { return i * i % 11; }));
    cases.push_back(diagonal(std::vector<int>(rows, 3)));
  }
  return cases;
}

Rows random_rows(unsigned seed) {
  std::mt19937 random(seed);
  const int cols = 1 + below(random, seed % 3 == 0 ? 150000 : 1500);
  Rows a{"seed " + std::to_string(seed), cols, std::vector<std::vector<Entry>>(1 + below(random, 1500))};
  std::vector<int> distances(1 + below(random, 40));
  for (int& distance : distances) distance = below(random, 400) - 200;
  std::sort(distances.begin(), distances.end());
  const int gaps_in_100 = below(random, 3) * below(random, 10);
  const int strays_in_1000 = below(random, 2) * below(random, 1000) / (1 + below(random, 40));

  for (int i = 0; i < static_cast<int>(a.rows.size()); ++i) {
    if (below(random, 1000) < strays_in_1000) {
      const int length = below(random, below(random, 20) == 0 ? 3000 : 30);
      for (int k = 0; k < length; ++k) a.rows[i].push_back({below(random, cols), nonzero(random)});
      continue;
    }
    for (const int distance : distances) {
      const bool inside = i + distance >= 0 && i + distance < cols;
      if (inside && below(random, 100) >= gaps_in_100) a.rows[i].push_back({i + distance, nonzero(random)});
    }
  }
  return a;
}

std::vector<Rows> all_shapes() {
  std::vector<Rows> all = edge_cases();
  for (unsigned seed = 1; seed <= 8; ++seed)
    all.push_back(seed % 4 == 0 ? in_triples(random_rows(seed)) : random_rows(seed));
  return all;
}

Rows varied(Rows a, bool symmetric) {
  for (int i = 0; i < static_cast<int>(a.rows.size()); ++i) {
    for (Entry& entry : a.rows[i]) {
      const unsigned low = symmetric ? std::min(i, entry.column) : i;
      entry.value = static_cast<int>((low * 2654435761U + (i + entry.column) * 40503U) >> 7 & 15) - 8;
    }
  }
  return a;
}

Rows in_triples(Rows a) {
  a.name += " in triples";
  a.cols *= 3;
  for (auto& row : a.rows) {
    std::vector<Entry> tripled;
    for (const Entry& entry : row) {
      for (int k = 0; k < 3; ++k) tripled.push_back({3 * entry.column + k, entry.value + k});
    }
    row = tripled;
  }
  return a;
}

Rows laplacian(int n, int shift) {
  Rows a{"laplacian", n * n, std::vector<std::vector<Entry>>(n * n)};
  for (int i = 0; i < n * n; ++i) {
    if (i >= n) a.rows[i].push_back({i - n, -1});
    if (i % n > 0) a.rows[i].push_back({i - 1, -1});
    a.rows[i].push_back({i, 4 + shift});
    if (i % n < n - 1) a.rows[i].push_back({i + 1, -1});
    if (i < n * n - n) a.rows[i].push_back({i + n, -1});
  }
  return a;
}

Rows diagonal(const std::vector<int>& values) {
  Rows a{"diagonal of " + std::to_string(values.size()), static_cast<int>(values.size()), {}};
  for (int i = 0; i < a.cols; ++i) a.rows.push_back({{i, values[i]}});
  return a;
}

std::vector<double> whole_numbers(std::size_t count, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<double> numbers(count);
  for (double& number : numbers) number = below(random, 9) - 4;
  return numbers;
}

std::vector<double> oracle(const Rows& a, double alpha, const std::vector<double>& x, double beta,
                           const std::vector<double>& y) {
  std::vector<double> result(a.rows.size());
  for (std::size_t i = 0; i < result.size(); ++i) {
    for (const Entry& entry : a.rows[i]) result[i] += entry.value * x[entry.column];
    result[i] = alpha * result[i] + (beta == 0 ? 0 : beta * y[i]);
  }
  return result;
}

}  // namespace sparsemark::test
