#pragma once
// The product with a matrix's transpose.

#include "operations/spmv/operation.hpp"

namespace sparsemark::detail {

struct TransposeOperation {
  /// Its `apply` forms y = αAᵀx + βy.
  using Factory = std::unique_ptr<SpmvOperation<double>>(const device::Matrix&);
};

/// Any product, on a transposed copy that its set-up makes on the device.
Variant<TransposeOperation> on_transposed_copy(const SpmvVariant<double>& product);

/// By counting on the host, which shares no code with the device's sort.
HostMatrix transposed_on_host(const HostMatrix& a);

struct TransposeProblem {
  explicit TransposeProblem(HostMatrix matrix) : host(std::move(matrix)) {}
  Prepared prepare(const Variant<TransposeOperation>& variant) const {
    return reference.prepare_product(variant.make(a));
  }

  HostMatrix host;
  device::Matrix a{host};
  SpmvProblem<double> reference{transposed_on_host(host)};
};

}  // namespace sparsemark::detail
