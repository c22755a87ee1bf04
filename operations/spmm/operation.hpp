#pragma once
// The product of a sparse matrix and several vectors.

#include "harness/device/matrix.hpp"
#include "harness/verify.hpp"
#include "operations/registry.hpp"

namespace sparsemark::detail {

class SpmmOperation {
 public:
  using Factory = std::unique_ptr<SpmmOperation>(const device::Matrix&, int vectors);

  SpmmOperation(const device::Matrix& matrix, int count, bool in_rows) : a(matrix), vectors(count), by_rows(in_rows) {}
  virtual ~SpmmOperation() = default;

  /// Y = αAX + βY, for X and Y without gaps.
  virtual void apply(double alpha, const double* x, double beta, double* y) = 0;
  /// The least that this layout must move in a product with β = 0.
  virtual double moved_bytes() const { return csr_bytes(); }
  virtual std::string plan() const { return {}; }
  virtual std::string gains_from() const { return {}; }

  double csr_bytes() const { return a.bytes() + 8.0 * vectors * (a.rows + a.cols); }

  const device::Matrix& a;
  const int vectors;
  const bool by_rows;  ///< whether a row's elements lie together, as in LayoutRight, or a vector's
};

/// For a class that is made from the matrix, the number of vectors, `by_rows` and `more`.
template <class Class, class... More>
void add_in_both_layouts(Registry& registry, const std::string& name, const std::string& summary, More... more) {
  for (const bool by_rows : {true, false}) {
    const auto make = [=](const device::Matrix& a, int vectors) {
      return std::make_unique<Class>(a, vectors, by_rows, more...);
    };
    registry.add<SpmmOperation>(
        {name + (by_rows ? "-right" : "-left"), summary + (by_rows ? ", in LayoutRight" : ", in LayoutLeft"), make});
  }
}

/// Each vector is checked as a product with one would be.
struct SpmmProblem {
  SpmmProblem(HostMatrix matrix, int count);
  Prepared prepare(const Variant<SpmmOperation>& variant) const;

  HostMatrix host;
  int vectors;
  device::Matrix a{host};
  HostArray<double> host_x;
  device::Vector x;
  device::Vector y;
};

}  // namespace sparsemark::detail
